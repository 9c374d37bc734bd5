// Keeps a canvas showing a stage.
import { computed, effect } from "@preact/signals";
import { dark } from "../state/theme";
import { themeOf } from "./colours";
import { Painter, type Camera, type Sight } from "./paint";
import type { Stage } from "./stage";

// A picture of more shapes is moved as a bitmap, and drawn again only once the view rests.
const SHAPES_A_FRAME = 900;
const REST_MS = 140;

type Picture = { canvas: HTMLCanvasElement; sight: Sight; work: number };

function penFor(canvas: HTMLCanvasElement, { width, height }: Sight) {
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    Object.assign(canvas, { width: across, height: down });
  }
  const pen = canvas.getContext("2d");
  pen?.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  return pen;
}

function paint(sight: Sight, canvas = document.createElement("canvas"), labelled = true): Picture {
  const pen = penFor(canvas, sight);
  return { canvas, sight, work: pen ? new Painter(pen, sight).picture(labelled) : 0 };
}

function place(pen: CanvasRenderingContext2D, { canvas, sight }: Picture, camera: Camera) {
  const factor = camera.scale / sight.camera.scale;
  // Whole pixels are copied, which is quicker and sharper than blending.
  const snapped = (at: number) => Math.round(at * devicePixelRatio) / devicePixelRatio;
  const x = snapped(camera.x - sight.camera.x * factor);
  const y = snapped(camera.y - sight.camera.y * factor);
  pen.drawImage(canvas, x, y, sight.width * factor, sight.height * factor);
}

/** Draws on the canvas until what it returns is called. */
export function project(stage: Stage, canvas: HTMLCanvasElement) {
  const theme = computed(() => (void dark.value, themeOf(canvas)));
  const still = computed(() => {
    const figure = (void stage.moves.value, stage.figure.value);
    const { selected, lit, lifted, size } = stage;
    const looks = { theme: theme.value, selected: selected.value, lit: lit.value };
    return figure && { figure, ...size.value, ...looks, lifted: lifted.value };
  });
  const sight = computed(() => still.value && { ...still.value, camera: stage.camera.value });
  let picture: Picture | undefined;
  let whole: Picture | undefined;
  let drawnStill: unknown;
  let frame = 0;
  let rest = 0;

  const draw = (atRest = false) => {
    const now = sight.value;
    const pen = now?.width && now.height ? penFor(canvas, now) : null;
    if (!now || !pen) return;
    clearTimeout(rest);
    const hasChanged = drawnStill !== still.value;
    if (
      !picture ||
      hasChanged ||
      (picture.sight !== now && (atRest || picture.work < SHAPES_A_FRAME))
    ) {
      picture = paint(now, picture?.canvas);
      drawnStill = still.value;
    }
    if (picture.sight !== now) {
      // What comes into view meanwhile is filled in from a small picture of the whole.
      pen.fillStyle = now.theme.paper;
      pen.fillRect(0, 0, now.width, now.height);
      if (whole?.sight.figure === now.figure && whole.sight.theme === now.theme)
        place(pen, whole, now.camera);
      rest = setTimeout(() => draw(true), REST_MS);
    } else if (
      picture.work >= SHAPES_A_FRAME &&
      (whole?.sight.figure !== now.figure || whole.sight.theme !== now.theme)
    ) {
      whole = paint(
        { ...now, lit: null, camera: stage.framing(now.figure.nodes) },
        whole?.canvas,
        false,
      );
    }
    place(pen, picture, now.camera);
    const { pointed, focused, box } = stage;
    new Painter(pen, now).marks({ pointed: pointed.value, focused: focused.value, box: box.value });
  };
  const stopDrawing = effect(() => {
    void [
      sight.value,
      stage.pointed.value,
      stage.focused.value,
      stage.box.value,
      stage.drags.value,
    ];
    frame ||= requestAnimationFrame(() => {
      frame = 0;
      draw();
    });
  });
  const sizes = new ResizeObserver(() => {
    stage.resize(canvas.clientWidth, canvas.clientHeight);
  });
  sizes.observe(canvas);
  void document.fonts.ready.then(() => stage.moves.value++);
  return () => {
    stopDrawing();
    sizes.disconnect();
    cancelAnimationFrame(frame);
    clearTimeout(rest);
  };
}
