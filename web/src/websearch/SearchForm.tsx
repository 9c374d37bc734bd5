import type { ApprovalCard } from "../assistant/types";
import { useEdits, type FormProps } from "../assistant/useEdits";
import { isComposing } from "../ui/keys";
import { Failure } from "../ui/Notice";
import "./websearch.css";

export type SearchFormData = {
  kind: "search";
  service: string;
  arguments: { query: string };
  fields: { note?: string }[];
};

/** The query, which may be edited. It grows, so that none of it is out of sight. */
export function SearchForm(props: FormProps<ApprovalCard>) {
  const form = props.card.form as SearchFormData;
  const { values, edit, failure } = useEdits(props, form.arguments);
  return (
    <div class="search-form">
      <div data-text={values.query}>
        <textarea
          class="input"
          dir="auto"
          rows={1}
          aria-label="Query"
          spellcheck={false}
          value={values.query}
          onInput={(event) => edit({ query: event.currentTarget.value })}
          onKeyDown={(event) =>
            event.key === "Enter" && !isComposing(event) && event.preventDefault()
          }
        />
      </div>
      <p>{form.fields[0]?.note ?? "Only these words are sent. You can edit them."}</p>
      <Failure error={failure} />
    </div>
  );
}
