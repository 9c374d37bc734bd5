import { byteSize } from "../ui/format";

export const smallSize = (bytes: number) =>
  bytes < 1000 ? `${bytes} B` : bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : byteSize(bytes);
