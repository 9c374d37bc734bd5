import {
  BookText,
  FileCode,
  FileText,
  FileType,
  Globe,
  ListTree,
  Table2,
  Workflow,
} from "lucide-preact";
import type { Icon } from "./Button";

const KINDS: [RegExp, Icon][] = [
  [/\.pdf$/i, BookText],
  [/\.docx$/i, FileType],
  [/\.[ct]sv$/i, Table2],
  [/\.org$/i, ListTree],
  [/\.canvas$/i, Workflow],
  [/\.x?html?$/i, Globe],
  [/\.(md|markdown|mdx|txt|text|rst|adoc)$|^[^.]*$/i, FileText],
];

export const fileIcon = (path: string) => KINDS.find(([kind]) => kind.test(path))?.[1] ?? FileCode;
