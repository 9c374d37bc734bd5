import { Cloud, Laptop } from "lucide-preact";
import "./compare.css";

export function Where({ local }: { local: boolean }) {
  const [Glyph, label] = local ? [Laptop, "On this machine"] : [Cloud, "Off this machine"];
  return <Glyph size={13} class="compare-where" role="img" aria-label={label} />;
}
