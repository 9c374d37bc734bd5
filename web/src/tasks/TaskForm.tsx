import { X } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { useEdits, type FormCard, type FormProps } from "../assistant/useEdits";
import { Button, IconButton } from "../ui/Button";
import type { TaskArguments, TaskField, TaskFormData, TaskPerson } from "./types";
import "./tasks.css";

const formOf = (card: FormCard) => card.form as TaskFormData;

function Remark({ field, id }: { field?: TaskField; id: string }) {
  return (
    <span id={id} class={`task-remark ${field?.problem ? "problem" : ""}`} aria-live="polite">
      {field?.problem ?? field?.note}
    </span>
  );
}

type PeopleProps = {
  id: string;
  form: TaskFormData;
  text: string;
  onChange: (change: Partial<TaskArguments>) => void;
};

function People({ id, form, text, onChange }: PeopleProps) {
  const names = form.people.map(({ name }) => name);
  const remove = (person: TaskPerson) =>
    onChange({ people: names.filter((name) => name !== person.name) });
  const correct = (person: TaskPerson, known: string) =>
    onChange({
      people: names.map((name) => (name === person.name ? known : name)),
      text: text
        .split(" ")
        .map((word) => (word === person.name ? known : word))
        .join(" "),
    });
  function add(input: HTMLInputElement) {
    if (input.value.trim()) onChange({ people: [...names, input.value.trim()] });
    input.value = "";
  }
  return (
    <div class="task-people">
      {form.people.map((person) => (
        <>
          <span class="task-person" key={person.name}>
            {person.known ?? person.name}
            {!person.known && <span class="task-new">new</span>}
            <IconButton
              small
              icon={X}
              label={`Remove ${person.known ?? person.name}`}
              onClick={() => remove(person)}
            />
          </span>
          {person.suggestions.map((name) => (
            <Button small onClick={() => correct(person, name)}>
              Did you mean {name}?
            </Button>
          ))}
        </>
      ))}
      <input
        id={id}
        class="input"
        list={`${id}-known`}
        placeholder="Add someone"
        autocomplete="off"
        onChange={({ currentTarget }) => add(currentTarget)}
      />
      <datalist id={`${id}-known`}>
        {form.known_people.map((name) => (
          <option value={name} />
        ))}
      </datalist>
    </div>
  );
}

export function TaskForm<C extends FormCard>(props: FormProps<C>) {
  const form = formOf(props.card);
  const { values, edit, failure, retry } = useEdits(props, formOf(props.card).arguments);
  const id = useId();
  const field = (name: string) => form.fields.find((one) => one.name === name);
  const label = (name: string) => <label for={id + name}>{field(name)?.label}</label>;
  const remark = (name: string) => <Remark id={`${id}${name}-remark`} field={field(name)} />;
  const input = (name: "text" | "when" | "note", placeholder: string, ariaLabel?: string) => (
    <input
      id={ariaLabel ? undefined : id + name}
      class="input"
      value={values[name]}
      placeholder={placeholder}
      autocomplete="off"
      aria-label={ariaLabel}
      aria-invalid={Boolean(field(name)?.problem)}
      aria-describedby={`${id}${name}-remark`}
      onInput={({ currentTarget }) => edit({ [name]: currentTarget.value })}
    />
  );
  const isListed = (note: string) => form.places.some(({ value }) => value === note);
  const [typesPath, setTypesPath] = useState(false);
  const elsewhere = typesPath || !isListed(values.note);

  return (
    <div class="task-form">
      {label("text")}
      <div>
        {input("text", "What is to be done")}
        {remark("text")}
      </div>
      {label("people")}
      <People
        id={`${id}people`}
        form={form}
        text={values.text}
        onChange={(change) => edit(change, 0)}
      />
      {label("when")}
      <div>
        {input("when", "No date. Try “friday 9am”")}
        {remark("when")}
      </div>
      {label("note")}
      <div>
        <select
          id={`${id}note`}
          class="input"
          value={elsewhere ? "" : values.note}
          onChange={({ currentTarget }) => {
            setTypesPath(!currentTarget.value);
            edit({ note: currentTarget.value }, 0);
          }}
        >
          {form.places.map(({ value, label }) => (
            <option value={value}>{label}</option>
          ))}
          <option value="">Another note…</option>
        </select>
        {elsewhere && input("note", "Its name or path", "Name of the note")}
        {remark("note")}
      </div>
      {failure && (
        <p class="task-remark problem task-failure" role="alert">
          {failure}
          <Button small onClick={() => void retry()}>
            Try again
          </Button>
        </p>
      )}
    </div>
  );
}
