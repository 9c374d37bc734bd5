import { useEffect, useState } from "preact/hooks";
import { api } from "../api/client";
import type { Turn } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { useFetched } from "../ui/hooks";
import "./compare.css";

function Thumbnail({ path, name }: { path: string; name: string }) {
  const [open, setOpen] = useState(false);
  const { data: address } = useFetched(
    async () => URL.createObjectURL(await api.blob(path)),
    [path],
  );
  useEffect(() => () => void (address && URL.revokeObjectURL(address)), [address]);
  return (
    <>
      <button class="thumbnail" aria-label={`Show ${name}`} onClick={() => setOpen(true)}>
        {address && <img src={address} alt="" />}
      </button>
      {open && (
        <Dialog title={name} class="thumbnail-whole" onClose={() => setOpen(false)}>
          <img src={address} alt={name} />
        </Dialog>
      )}
    </>
  );
}

export const looksLikeImage = (name: string) => /\.(png|jpe?g|gif|webp)$/i.test(name);

/** The images that were sent with a question. */
export function Thumbnails({ turn: { id, attachments } }: { turn: Turn }) {
  if (!attachments.some(looksLikeImage)) return null;
  return (
    <div class="thumbnails">
      {attachments.map(
        (name, at) =>
          looksLikeImage(name) && <Thumbnail path={`/turns/${id}/images/${at}`} name={name} />,
      )}
    </div>
  );
}
