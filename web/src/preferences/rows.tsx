import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import "./preferences.css";

type Labelled = { label: string; help?: string };

function Name({ label, help }: Labelled) {
  return (
    <span class="grow">
      <span class="item-name">{label}</span>
      {help && <span class="muted item-detail">{help}</span>}
    </span>
  );
}

export function Row(props: Labelled & { error?: string; children: ComponentChildren }) {
  return (
    <>
      <label class="setting">
        <Name {...props} />
        {props.children}
      </label>
      <Failure error={props.error} />
    </>
  );
}

type SegmentsProps<T extends string> = Labelled & {
  value: T;
  choices: Record<T, string>;
  choose: (value: T) => void;
};

export function Segments<T extends string>({ value, choices, choose, ...name }: SegmentsProps<T>) {
  // At once, although the server has the last word.
  const [shown, setShown] = useState(value);
  useLayoutEffect(() => setShown(value), [value]);
  return (
    <div class="setting" role="radiogroup" aria-label={name.label}>
      <Name {...name} />
      <div class="segments">
        {(Object.keys(choices) as T[]).map((choice) => (
          <label>
            <input
              type="radio"
              name={name.label}
              checked={choice === shown}
              onChange={() => {
                setShown(choice);
                choose(choice);
              }}
            />
            {choices[choice]}
          </label>
        ))}
      </div>
    </div>
  );
}

type FieldProps = Labelled & {
  value: string;
  placeholder?: string;
  /** For a whole number. */
  range?: [least: number, most: number];
  save: (value: string) => Promise<unknown>;
};

/** Saved when it is left, or on Enter. */
export function Field({ value, placeholder, range, save, ...name }: FieldProps) {
  const [text, setText] = useState(value);
  useLayoutEffect(() => setText(value), [value]);
  const { run, error } = useAction();
  type Typing = { currentTarget: HTMLInputElement };
  const both = {
    value: text,
    placeholder,
    onInput: ({ currentTarget }: Typing) => setText(currentTarget.value),
    onChange: ({ currentTarget }: Typing) => void run(() => save(currentTarget.value.trim())),
  };
  return (
    <Row {...name} error={error}>
      {range ? (
        <input class="input setting-number" type="number" min={range[0]} max={range[1]} {...both} />
      ) : (
        <input class="input setting-text" spellcheck={false} {...both} />
      )}
    </Row>
  );
}
