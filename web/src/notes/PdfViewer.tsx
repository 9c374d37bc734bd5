import { signal } from "@preact/signals";
import { MoveHorizontal, ZoomIn, ZoomOut } from "lucide-preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Note } from "../api/types";
import { Reader } from "../shell/parts";
import type { OpenDocument } from "../state/documents";
import { target } from "../state/tabs";
import { IconButton } from "../ui/Button";
import { useFetched } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import type { Box, PageSize } from "./documentTypes";
import { PdfPages, type PdfPlace } from "./PdfPages";
import { ScanStrip } from "./ScanStrip";
import "./documents.css";

const ZOOMS = [0.25, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];

const places = new WeakMap<OpenDocument, PdfPlace>();

function placeIn(open: OpenDocument): PdfPlace {
  const place = places.get(open) ?? {
    zoom: signal(null),
    shown: signal({ zoom: 1, page: 1 }),
    top: 0,
    wanted: signal(),
  };
  places.set(open, place);
  return place;
}

function PageControls({ place, pages }: { place: PdfPlace; pages: number }) {
  const { page, zoom } = place.shown.value;
  const [typed, setTyped] = useState<string>();
  const go = (event: Event) => {
    event.preventDefault();
    const number = Number.parseInt(typed ?? "");
    if (number) place.wanted.value = { at: Math.min(Math.max(number, 1), pages) - 1 };
    setTyped(undefined);
  };
  const zoomTo = (wanted?: number) => ({
    small: true,
    disabled: !wanted,
    onClick: () => (place.zoom.value = wanted ?? null),
  });
  return (
    <>
      <form class="row grow" onSubmit={go}>
        <input
          class="input"
          aria-label="Page"
          inputMode="numeric"
          value={typed ?? page}
          onFocus={(event) => event.currentTarget.select()}
          onInput={(event) => setTyped(event.currentTarget.value)}
          onBlur={go}
        />
        <span class="muted truncate">of {pages.toLocaleString()}</span>
      </form>
      <IconButton
        icon={ZoomOut}
        label="Zoom out"
        {...zoomTo(ZOOMS.findLast((one) => one < zoom - 0.02))}
      />
      <span class="pdf-zoom muted">{Math.round(zoom * 100)}%</span>
      <IconButton
        icon={ZoomIn}
        label="Zoom in"
        {...zoomTo(ZOOMS.find((one) => one > zoom + 0.02))}
      />
      <IconButton
        small
        icon={MoveHorizontal}
        label="Fit to the width"
        aria-pressed={place.zoom.value === null}
        onClick={() => (place.zoom.value = null)}
      />
    </>
  );
}

export function PdfViewer({ open, note }: { open: OpenDocument; note: Note }) {
  const { vault, path, hash } = note;
  const place = placeIn(open);
  const [asText, setAsText] = useState(false);
  const { span, heading } = target.value ?? {};
  const sizes = useFetched(
    () => api.get<{ pages: PageSize[] }>(`/vaults/${vault}/pages`, { path }),
    [hash],
  );
  const cited = useFetched(async () => {
    const query = span && { path, start: span.start, end: span.end };
    return query ? (await api.get<{ boxes: Box[] }>(`/vaults/${vault}/boxes`, query)).boxes : [];
  }, [hash, span?.start, span?.end]);
  const boxes = cited.stale ? [] : (cited.data ?? []);

  useLayoutEffect(() => {
    const page = Number(/(?:^|&)page=(\d+)/.exec(heading ?? "")?.[1]);
    const box = boxes[0];
    if (box) {
      place.wanted.value = { at: box.page - 1 + box.y, x: box.x + box.width / 2, centred: true };
    } else if (page) {
      place.wanted.value = { at: page - 1 };
      setAsText(false);
    } else if (span && !cited.stale) {
      // The passage has no place on a page, but it has one in the text.
      setAsText(true);
    }
  }, [target.value, cited.stale]);

  const pages = sizes.data?.pages;
  return (
    <div class="pdf">
      <div class="pdf-bar">
        {pages && !asText ? (
          <PageControls place={place} pages={pages.length} />
        ) : (
          <span class="grow muted truncate">{asText && "Select a passage to ask about it."}</span>
        )}
        <div class="pdf-switch" role="group" aria-label="Show">
          <button aria-pressed={!asText} onClick={() => setAsText(false)}>
            Pages
          </button>
          <button aria-pressed={asText} onClick={() => setAsText(true)}>
            Text
          </button>
        </div>
      </div>
      {note.scan && <ScanStrip note={note} />}
      {asText ? (
        <Reader open={open} note={note} />
      ) : pages ? (
        <PdfPages note={note} sizes={pages} boxes={boxes} place={place} />
      ) : (
        <Failure error={sizes.error} />
      )}
    </div>
  );
}
