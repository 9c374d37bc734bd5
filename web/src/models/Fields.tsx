// Settings that are saved as soon as they are left.
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../ui/hooks";
import { Failure } from "../ui/Notice";
import { toastError } from "../ui/Toast";

type RowProps = { label: string; help: string; children: ComponentChildren };

export const Row = ({ label, help, children }: RowProps) => (
  <label class="setting">
    <span class="grow">
      <span class="item-name">{label}</span>
      <span class="muted item-detail">{help}</span>
    </span>
    {children}
  </label>
);

type FieldProps = {
  label: string;
  help: string;
  value?: string | number;
  placeholder?: string;
  /** Gets an empty text for the default. */
  save: (text: string) => Promise<unknown>;
};

function useField({ value = "", save }: FieldProps) {
  const [text, setText] = useState(String(value));
  const action = useAction();
  const unsaved = useRef<string | undefined>(undefined);
  // Escape closes the settings without leaving the field.
  useEffect(
    () => () => void (unsaved.current !== undefined && save(unsaved.current).catch(toastError)),
    [],
  );
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }) => {
    setText(currentTarget.value);
    unsaved.current = currentTarget.value.trim();
  };
  const onChange = () => {
    const typed = unsaved.current;
    unsaved.current = undefined;
    if (typed !== undefined) void action.run(() => save(typed));
  };
  return { error: action.error, input: { value: text, onInput, onChange } };
}

export function NumberField(props: FieldProps & { unit: string }) {
  const { error, input } = useField(props);
  return (
    <>
      <Row label={props.label} help={props.help}>
        <span class="with-unit">
          <input class="input" inputMode="decimal" placeholder={props.placeholder} {...input} />
          <span class="muted">{props.unit}</span>
        </span>
      </Row>
      <Failure error={error} />
    </>
  );
}

export function TextField(props: FieldProps) {
  const { error, input } = useField(props);
  return (
    <>
      <label class="field">
        <span>
          <span class="item-name">{props.label}</span>
          <span class="muted item-detail">{props.help}</span>
        </span>
        <textarea class="input prompt-box" rows={3} placeholder={props.placeholder} {...input} />
      </label>
      <Failure error={error} />
    </>
  );
}
