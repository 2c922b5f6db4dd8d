/** The model after each iteration of a fit. Pass the given options on to the fit. */
export function recordSteps<Model>(
  fit: (options: { onProgress: (progress: { snapshot: () => Model }) => void }) => Model,
): Model[] {
  const steps: Model[] = [];
  fit({ onProgress: ({ snapshot }) => steps.push(snapshot()) });
  return steps;
}
