import { ImageOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import { api } from "../api/client";
import { followAppLink, HELP } from "../help/open";
import { openNote } from "../state/bridge";
import { wantsNewTab } from "../ui/keys";
import { attempt } from "../ui/Toast";
import { findPart } from "./parts";
import { reveal } from "./passage";
import { readAddress, resolved, type Destination, type Place } from "./resolve";
import { useFetched } from "../ui/hooks";

const LONGEST_TIP = 120;

const hasScheme = (href: string) => /^\s*(?:[a-z][a-z\d+.-]*:|[/\\]{2})/i.test(href);

export const isMedia = (path: string) =>
  /\.(png|jpe?g|gif|webp|avif|bmp|svg|mp3|wav|m4a|ogg|flac|mp4|webm|mov|ogv)$/i.test(path);

type NoteLinkProps = Destination & { place: Place; children: ComponentChildren };

export function NoteLink({ place, target, part, children }: NoteLinkProps) {
  const path = resolved(place, target);
  if (!path) return <span>{children}</span>;
  const follow = (event: MouseEvent) => {
    if (event.button > 1) return;
    event.preventDefault();
    const root = (event.currentTarget as Element).closest(".markdown");
    const here = !target && part && root && findPart(root, part);
    const newTab = event.ctrlKey || event.metaKey || event.button === 1;
    if (here) reveal(here, "start");
    else void attempt(() => openNote({ vault: place.vault, path }, { heading: part, newTab }));
  };
  return (
    <a href="#" class="md-internal" data-tip={path} onClick={follow} onAuxClick={follow}>
      {children}
    </a>
  );
}

type LinkProps = { place: Place; href: string; children: ComponentChildren };

/** An ibid:// link. Nothing is asked of the server until it is clicked. */
function AppLink({ place, href, children }: LinkProps) {
  const follow = (event: MouseEvent) => {
    if (event.button > 1) return;
    event.preventDefault();
    const newTab = wantsNewTab(event) || event.button === 1;
    void attempt(() => followAppLink(href, place.vault, place.from, newTab));
  };
  const tip = href.length > LONGEST_TIP ? `${href.slice(0, LONGEST_TIP)}…` : href;
  return (
    <a href="#" class="md-internal" data-tip={tip} onClick={follow} onAuxClick={follow}>
      {children}
    </a>
  );
}

export function Link(props: LinkProps) {
  const { place, href, children } = props;
  const { docs } = place;
  if (docs && Object.hasOwn(docs.links, href))
    return <AppLink {...props} href={`${HELP}/${docs.links[href]}`} />;
  if (docs && !docs.trusted && !href.startsWith("ibid://settings")) return <span>{children}</span>;
  if (/^ibid:/i.test(href)) return <AppLink {...props} />;
  if (!hasScheme(href)) {
    return (
      <NoteLink place={place} {...readAddress(href)}>
        {children}
      </NoteLink>
    );
  }
  if (!/^(?:https?|mailto|tel):/i.test(href)) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" data-tip={href}>
      {children}
    </a>
  );
}

/** `label` describes it, and may end in a width: "Floor plan|300". */
export function VaultMedia({ vault, path, label }: { vault: string; path: string; label: string }) {
  const { data: url, error } = useFetched(
    async () => URL.createObjectURL(await api.blob(`/vaults/${vault}/file`, { path })),
    [vault, path],
  );
  useEffect(() => () => url && URL.revokeObjectURL(url), [url]);
  const [, alt, width] = /^(.*?)(?:(?:^|\|)(\d+)(?:x\d+)?)?$/s.exec(label) ?? [];
  const name = alt || path;
  if (error) return <span data-tip={error}>{name}</span>;
  if (!url) return null;
  if (/\.(mp3|wav|m4a|ogg|flac)$/i.test(path)) return <audio controls src={url} title={name} />;
  if (/\.(mp4|webm|mov|ogv)$/i.test(path)) return <video controls src={url} title={name} />;
  return <img src={url} alt={name} width={width} />;
}

type ImageProps = { place: Place; src: string; alt: string; inLink: boolean };

/** Only the vault's own images are shown. One that is elsewhere becomes a link. */
export function Image({ place, src, alt, inLink }: ImageProps) {
  // Pictures are not built in with the docs.
  if (place.docs?.trusted) return null;
  if (/^data:image\//i.test(src)) return <img src={src} alt={alt} />;
  if (hasScheme(src)) {
    const label = (
      <>
        <ImageOff size={14} class="md-glyph" aria-hidden />
        {alt || src}
      </>
    );
    if (inLink) return label;
    return (
      <Link place={place} href={src}>
        {label}
      </Link>
    );
  }
  const path = resolved(place, readAddress(src).target);
  if (!path || !isMedia(path)) return <span>{alt || src}</span>;
  return <VaultMedia vault={place.vault} path={path} label={alt} />;
}
