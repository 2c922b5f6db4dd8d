import { type Context, contextOf } from "../kit/canvas.ts";
import { type Area, pixelCount } from "./area.ts";
import { bitmapOf, type Layer, type Picture } from "./picture.ts";
import { crop, toBytes } from "./pixels.ts";

/** So that a photograph's colours beyond sRGB reach a screen that has them. */
export const WIDE_GAMUT: CanvasRenderingContext2DSettings = { colorSpace: "display-p3" };

/** A large picture is drawn from its overview while more pixels than this are visible. */
const DETAIL_PIXELS = 3_000_000;
const TILE_SIDE = 512;
/** For each picture: enough to cover any view of `DETAIL_PIXELS`. */
const MOST_TILES = 40;

/** By position, the least recently drawn first. A tile has no bitmap while that is being made. */
type Tiles = Map<string, { bitmap?: ImageBitmap }>;

const caches = new WeakMap<Picture, Tiles>();

function tileAt(
  picture: Picture,
  x: number,
  y: number,
  onMade: () => void,
): ImageBitmap | undefined {
  const tiles: Tiles = caches.get(picture) ?? new Map();
  caches.set(picture, tiles);
  const key = `${x},${y}`;
  const tile = tiles.get(key) ?? {};
  const isNew = !tiles.delete(key);
  tiles.set(key, tile);
  if (tiles.size > MOST_TILES) tiles.delete([...tiles.keys()][0]);
  if (isNew) {
    const { pixels, encoding } = picture;
    const width = Math.min(TILE_SIDE, pixels.width - x);
    const height = Math.min(TILE_SIDE, pixels.height - y);
    void toBytes(crop(pixels, { x, y, width, height }), encoding.white).then(async (bytes) => {
      tile.bitmap = await bitmapOf(bytes, encoding);
      onMade();
    });
  }
  return tile.bitmap;
}

function drawOverview(context: Context, { overview, reduction }: Picture, x = 0, y = 0): void {
  context.drawImage(overview, x, y, reduction * overview.width, reduction * overview.height);
}

/** Tiles are joined at their own scale, where they leave no seams. The overview fills any gaps. */
function detailOf(picture: Picture, area: Area, onMade: () => void): OffscreenCanvas {
  const canvas = new OffscreenCanvas(area.width, area.height);
  const context = contextOf(canvas, WIDE_GAMUT);
  context.translate(-area.x, -area.y);
  drawOverview(context, picture);
  for (let y = area.y - (area.y % TILE_SIDE); y < area.y + area.height; y += TILE_SIDE) {
    for (let x = area.x - (area.x % TILE_SIDE); x < area.x + area.width; x += TILE_SIDE) {
      const tile = tileAt(picture, x, y, onMade);
      if (!tile) continue;
      context.clearRect(x, y, tile.width, tile.height);
      context.drawImage(tile, x, y);
    }
  }
  return canvas;
}

/**
 * Replaces the layer's area of the canvas, in the photograph's coordinates. A reduced picture is
 * always the whole photograph. `onDetail` asks for another drawing, since more detail is ready.
 */
export function drawPicture(
  context: Context,
  { picture, area }: Layer,
  visible: Area,
  onDetail: () => void,
): void {
  // Well magnified, pixels are drawn as squares, so that nothing is smoothed but by the method.
  context.imageSmoothingEnabled = context.getTransform().a < 2;
  context.imageSmoothingQuality = "medium";
  context.clearRect(area.x, area.y, area.width, area.height);
  if (picture.reduction > 1 && pixelCount(visible) <= DETAIL_PIXELS) {
    context.drawImage(detailOf(picture, visible, onDetail), visible.x, visible.y);
  } else {
    drawOverview(context, picture, area.x, area.y);
  }
}
