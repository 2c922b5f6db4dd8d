import { describe, expect, test } from "vitest";
import { samplePath } from "../../support/files.js";
import { atUnitPower, siSdr } from "../../support/signals.js";
import { openAudio } from "./support/audio-page.js";
import { drag, expectAccessible, expectNoOverflow } from "./support/checks.js";
import { eventually, fakeMicrophone, NARROW, useSite } from "./support/site.js";
import { blend, hiss, RATE, useWavFiles, voice } from "./support/sounds.js";

const site = useSite();
const writeWav = useWavFiles();
const open = (options) => openAudio(site, "Mixed by the page", options);

const weight = (panel, name) => panel.getByRole("spinbutton", { name, exact: true });

describe("with the bundled voices and with files", () => {
  test("one click unmixes the bundled voices, and the downloads bear the figure out", async () => {
    const { click, read, download } = await open();
    await click("Unmix");
    await eventually(() => read("Separation")).toBeGreaterThan(35);
    expect(await read("In the mixtures")).toBeLessThan(10);

    expect(siSdr(await download("Mixture 1"), voice("english"))).toBeLessThan(10);
    const english = siSdr(await download("Output 1"), voice("english"));
    const russian = siSdr(await download("Output 2"), voice("russian"));
    expect(Math.min(english, russian)).toBeGreaterThan(30);
    expect(Math.abs((english + russian) / 2 - (await read("Separation")))).toBeLessThan(2);
  });

  test("dragging the matrix changes the mixtures, and they are unmixed again", async () => {
    const { panel, click, read, download } = await open();
    await click("Unmix");
    await drag(panel.getByRole("slider", { name: "Weights of English reader" }), -30, 120);
    const [english, russian] = await Promise.all(
      ["English reader", "Russian announcer"].map(async (name) =>
        Number(await weight(panel, `${name} in mixture 2`).inputValue()),
      ),
    );
    expect(english).toBeLessThan(0);

    const [a, b] = [voice("english"), voice("russian")].map(atUnitPower);
    expect(siSdr(await download("Mixture 2"), blend(a, english, b, russian))).toBeGreaterThan(40);
    await panel.locator('[aria-busy="false"]').waitFor();
    expect(await read("Separation")).toBeGreaterThan(35);
  });

  test("a singular matrix is explained, and the page recovers from it", async () => {
    const { panel, click, read, message, track } = await open();
    await weight(panel, "Russian announcer in mixture 1").fill("0.9");
    await weight(panel, "Russian announcer in mixture 2").fill("0.4");
    await click("Unmix");
    await message("no method can unmix them").waitFor();
    expect(await track("Output 1").count()).toBe(0);

    await weight(panel, "Russian announcer in mixture 2").fill("-0.4");
    await eventually(() => read("Separation")).toBeGreaterThan(35);
    expect(await message("no method can unmix them").count()).toBe(0);
  });

  test("four voices unmix on a phone, and a fifth is refused", async () => {
    const { page, click, read, upload, message, track } = await open({
      viewport: NARROW,
      colorScheme: "dark",
    });
    const markup = "<b>a long name for a short file of speech played backwards.wav";
    await upload([
      writeWav(markup, [
        voice("italian")
          .reverse()
          .slice(0, 5 * RATE),
      ]),
      samplePath("english.wav"),
    ]);
    await track("english.wav").waitFor();
    await upload([
      samplePath("russian.wav"),
      samplePath("italian.wav"),
      writeWav("fifth.wav", [voice("english").reverse()]),
    ]);
    await message("no room for “fifth.wav”").waitFor();

    await click("Unmix");
    await eventually(() => read("Separation")).toBeGreaterThan(25);
    expect(await track(markup).textContent()).toContain(markup);
    await expectNoOverflow(page);
    await expectAccessible(page);
  });

  test("each bad file is named with its fault, and a good one beside them is kept", async () => {
    const { upload, message, track } = await open();
    const italian = voice("italian");
    await upload([
      samplePath("iris.csv"),
      writeWav("hiss.wav", [hiss(2 * RATE, 1)]),
      writeWav("blip.wav", [italian.slice(0, RATE / 4)]),
      writeWav("long.wav", [
        Float64Array.from({ length: 31 * RATE }, (_, t) => italian[t % italian.length]),
      ]),
    ]);
    await track("long.wav").waitFor();
    expect(await message("").allTextContents()).toEqual([
      expect.stringContaining("cannot decode “iris.csv”"),
      "“hiss.wav” holds only silence or faint hiss.",
      expect.stringContaining("“blip.wav” is too short"),
      "Only the first 30 seconds of “long.wav” are used.",
      "“long.wav” takes the place of the English reader.",
    ]);
  });

  test("with one voice left the page asks for another", async () => {
    const { panel, click, read, track } = await open();
    await click("Unmix");
    await click("Remove English reader");
    expect(await panel.getByRole("note").textContent()).toContain("Mixing takes two voices");
    expect(await track("Mixture 1").count()).toBe(0);
    await click("Add a bundled voice");
    await eventually(() => read("Separation")).toBeGreaterThan(35);
  });

  test("a double click does not add the same bundled voice twice", async () => {
    const { panel, upload, track } = await open();
    await panel.getByRole("button", { name: "Add a bundled voice" }).evaluate((button) => {
      button.click();
      button.click();
    });
    // Files are read in turn, so both clicks have been dealt with when this one shows.
    await upload(samplePath("english.wav"));
    await track("english.wav").waitFor();
    expect(await panel.getByRole("group", { name: "Italian announcer" }).count()).toBe(1);
  });

  test("one track plays at a time", async () => {
    const { panel, click } = await open();
    await click("Play Mixture 1");
    await click("Play Mixture 2");
    const playing = await panel
      .getByRole("button", { name: "Stop" })
      .evaluateAll((buttons) => buttons.map((button) => button.ariaLabel));
    expect(playing).toEqual(["Stop Mixture 2"]);
  });
});

describe("with a microphone", () => {
  test("a take is mixed with a bundled voice and unmixed, and the microphone is released", async () => {
    const { click, read, record, track, download, microphoneStates } = await open();
    await record("Record a take", 2.5);
    await track("Take 1").waitFor();
    expect(await microphoneStates()).toEqual(["ended"]);

    await click("Unmix");
    await eventually(() => read("Separation")).toBeGreaterThan(25);
    const take = await download("Take 1");
    expect(siSdr((await download("Output 1")).slice(0, take.length), take)).toBeGreaterThan(20);
  });

  test("a second take replaces no voice, and the page asks before takes are lost", async () => {
    const { panel, click, record, track, asksBeforeLeaving } = await open();
    for (const name of ["Take 1", "Take 2"]) {
      await record("Record a take", 1.2);
      await track(name).waitFor();
    }
    expect(await panel.getByRole("button", { name: "Remove" }).count()).toBe(3);
    await click("Remove Take 1");
    expect(await asksBeforeLeaving()).toBe(true);
    await click("Remove Take 2");
    expect(await asksBeforeLeaving()).toBe(false);
  });

  test("the chosen device is the one that is opened", async () => {
    const { page, click, read } = await open();
    const picker = page.getByRole("combobox", { name: "Microphone" });
    await click("Record a take");
    await eventually(() => picker.getByRole("option").count()).toBeGreaterThan(2);
    await click("Stop recording");

    await picker.selectOption({ index: 2 });
    await click("Record a take");
    await eventually(() => read("Recorded")).toBeGreaterThan(0);
    const label = await page.evaluate(() => window.microphoneTracks.at(-1).label);
    expect(label).toBe(await picker.getByRole("option").nth(2).textContent());
  });

  test("leaving the tab ends a take, keeps it and releases the microphone", async () => {
    const { page, click, read, track, microphoneStates } = await open();
    await click("Record a take");
    await eventually(() => read("Recorded")).toBeGreaterThan(1.5);
    await page.getByRole("tab", { name: "Live" }).click();
    expect(await microphoneStates()).toEqual(["ended"]);
    await page.getByRole("tab", { name: "Mixed by the page" }).click();
    await track("Take 1").waitFor();
  });

  test("a microphone that is unplugged in mid-take is reported, and the take is kept", async () => {
    const { page, click, read, track, message } = await open();
    await click("Record a take");
    await eventually(() => read("Recorded")).toBeGreaterThan(1.5);
    await page.evaluate(() => window.microphoneTracks[0].dispatchEvent(new Event("ended")));
    await message("The microphone was disconnected").waitFor();
    expect(await track("Take 1").count()).toBe(1);
  });

  test("a take of faint hiss is explained, and replaces no voice", async () => {
    const { record, message, track } = await open({
      microphone: [hiss(2 * RATE, 1)],
    });
    await record("Record a take", 1.2);
    await message("heard only silence").waitFor();
    expect(await track("English reader").count()).toBe(1);
  });

  /** Chromium's fake devices cannot be unplugged, so this answers as a browser with none does. */
  function withoutMicrophones() {
    navigator.mediaDevices.getUserMedia = () =>
      Promise.reject(new DOMException("Requested device not found", "NotFoundError"));
  }

  test.each([
    [
      "refused",
      { args: fakeMicrophone(samplePath("italian.wav"), { allow: false }) },
      "The microphone was refused",
    ],
    ["absent", { initScript: withoutMicrophones }, "No microphone was found"],
  ])("a microphone that is %s is explained, and the page still works", async (_, options, text) => {
    const { click, read, message } = await open(options);
    await click("Record a take");
    await message(text).waitFor();
    await click("Unmix");
    await eventually(() => read("Separation")).toBeGreaterThan(35);
  });
});
