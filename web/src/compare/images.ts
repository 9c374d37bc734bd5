const LARGEST_BYTES = 3_750_000;
const LONGEST_SIDE = 2048;
/** How the Base64 of each kind of image starts. */
const STARTS = { iVBORw0KGg: "png", "/9j/": "jpeg", R0lGOD: "gif", UklGR: "webp" };

/** An address that shows the attached bytes, if they are an image. */
export function imageAddress(data: string) {
  const kind = Object.entries(STARTS).find(([start]) => data.startsWith(start))?.[1];
  return kind && `data:image/${kind};base64,${data}`;
}

/** A photo that is too large to send, scaled to what models look at anyway. Else the file itself. */
export async function fitted(file: File): Promise<Blob> {
  if (file.size <= LARGEST_BYTES || !file.type.startsWith("image/")) return file;
  const image = await createImageBitmap(file).catch(() => undefined);
  if (!image) return file;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(
    Math.ceil(image.width * scale),
    Math.ceil(image.height * scale),
  );
  const pen = canvas.getContext("2d");
  if (!pen) return file;
  // JPEG has no transparency, and would show black there.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
}
