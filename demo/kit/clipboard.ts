/** Whether the text was copied. A page served over plain HTTP has no clipboard, and one may refuse. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
