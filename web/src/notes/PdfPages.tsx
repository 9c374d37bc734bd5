import type { Signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { api, messageOf } from "../api/client";
import type { Note } from "../api/types";
import { Failure } from "../ui/Notice";
import type { Box, PageSize } from "./documentTypes";
import { useReading } from "./useReading";

const PIXELS_A_POINT = 4 / 3;
const LARGEST_FIT = 1.25;
const MARGIN = 16;
/** Pages that only fly by are not asked for. */
const SETTLE_MS = 90;
const IMAGE_WIDTHS = [400, 600, 800, 1000, 1200, 1600, 2000, 2400];

/** What outlasts the view, when the user switches to the text or to another tab. */
export type PdfPlace = {
  /** Null fits each page to the pane. */
  zoom: Signal<number | null>;
  /** The zoom of the current page, and its number. */
  shown: Signal<{ zoom: number; page: number }>;
  /** The place at the top of the pane. Places count pages from 0, with a fraction. */
  top: number;
  /** A place to go to, until the view is there. */
  wanted: Signal<{ at: number; x?: number; centred?: boolean } | undefined>;
};

function PageImage({ note, page, width }: { note: Note; page: number; width: number }) {
  const [image, setImage] = useState<{ url?: string; error?: string }>({});
  const pixels = IMAGE_WIDTHS.find((one) => one >= width * devicePixelRatio) ?? IMAGE_WIDTHS.at(-1);
  useEffect(() => {
    const leaving = new AbortController();
    const query = { path: note.path, page, width: pixels };
    const timer = setTimeout(() => {
      api.blob(`/vaults/${note.vault}/page`, query, leaving.signal).then(
        (png) => leaving.signal.aborted || setImage({ url: URL.createObjectURL(png) }),
        (error: unknown) => leaving.signal.aborted || setImage({ error: messageOf(error) }),
      );
    }, SETTLE_MS);
    return () => {
      clearTimeout(timer);
      leaving.abort();
    };
  }, [note.hash, pixels]);
  useEffect(() => () => image.url && URL.revokeObjectURL(image.url), [image.url]);
  if (!image.url) return <Failure error={image.error} />;
  return <img src={image.url} alt={`Page ${page}`} draggable={false} />;
}

const percent = (fraction: number) => `${fraction * 100}%`;

type Props = { note: Note; sizes: PageSize[]; boxes: Box[]; place: PdfPlace };

/** Only the pages in view and their neighbours are drawn. */
export function PdfPages({ note, sizes, boxes, place }: Props) {
  const reading = useReading(note.title);
  const [pane, setPane] = useState({ width: 0, height: 0 });
  const [atTop, setAtTop] = useState(place.top);

  let height = MARGIN;
  const pages = sizes.map((size) => {
    const fit = Math.min(LARGEST_FIT, (pane.width - 2 * MARGIN) / (size.width * PIXELS_A_POINT));
    const zoom = place.zoom.value ?? Math.max(0.05, fit);
    const scale = zoom * PIXELS_A_POINT;
    const page = { zoom, top: height, width: size.width * scale, height: size.height * scale };
    height += page.height + MARGIN;
    return page;
  });
  const width = pages.reduce((most, page) => Math.max(most, page.width + 2 * MARGIN), pane.width);
  const pageAt = (y: number) =>
    Math.max(
      0,
      pages.findLastIndex(({ top }) => top - MARGIN <= y),
    );
  const heightOf = (at: number) => {
    const page = pages[Math.min(Math.floor(at), pages.length - 1)];
    return page ? page.top - MARGIN + (at % 1) * (page.height + MARGIN) : 0;
  };

  function follow(scroller: HTMLElement) {
    const y = scroller.scrollTop + 1;
    const first = pageAt(y);
    const { top = 0, height: size = 1 } = pages[first] ?? {};
    place.top = first + Math.min(0.999, Math.max(0, y - 1 - top + MARGIN) / (size + MARGIN));
    const atEnd = y > 1 && y + scroller.clientHeight >= scroller.scrollHeight;
    const current = atEnd ? pages.length - 1 : pageAt(y + Math.min(size, pane.height) / 2.5);
    place.shown.value = { page: current + 1, zoom: pages[current]?.zoom ?? 1 };
    setAtTop(place.top);
  }

  useLayoutEffect(() => {
    const scroller = reading.ref.current;
    if (!scroller) return undefined;
    const observer = new ResizeObserver(() =>
      setPane({ width: scroller.clientWidth, height: scroller.clientHeight }),
    );
    observer.observe(scroller);
    return () => observer.disconnect();
  }, []);

  // The same line stays at the top when the pages change their size.
  useLayoutEffect(() => {
    const scroller = reading.ref.current;
    if (!scroller || !pane.width) return;
    scroller.scrollTo((width - pane.width) / 2, heightOf(place.top));
    follow(scroller);
  }, [pane.width, height]);

  const wanted = place.wanted.value;
  useLayoutEffect(() => {
    const scroller = reading.ref.current;
    if (!scroller || !pane.width || !wanted) return;
    place.wanted.value = undefined;
    const { at, x = 0.5, centred } = wanted;
    scroller.scrollTo(x * width - pane.width / 2, heightOf(at) - (centred ? pane.height / 3 : 0));
    follow(scroller);
  }, [wanted, pane.width]);

  const first = Math.max(0, Math.floor(atTop) - 1);
  const drawn = pane.width ? pages.slice(first, pageAt(heightOf(atTop) + pane.height) + 2) : [];
  return (
    <div
      {...reading}
      class="pdf-pages"
      onScroll={(event) => pane.width && follow(event.currentTarget)}
    >
      <div style={{ height: `${height}px`, width: `${Math.floor(width)}px` }}>
        {drawn.map((page, n) => {
          const number = first + n + 1;
          const { top, width, height } = page;
          return (
            <div
              key={number}
              class="pdf-page"
              style={{ top: `${top}px`, width: `${width}px`, height: `${height}px` }}
            >
              <PageImage note={note} page={number} width={width} />
              {boxes
                .filter((box) => box.page === number)
                .map((box) => (
                  <mark
                    style={{
                      left: percent(box.x),
                      top: percent(box.y),
                      width: percent(box.width),
                      height: percent(box.height),
                    }}
                  />
                ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}
