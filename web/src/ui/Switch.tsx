/** Inside a `<label>` it needs no `label` of its own. */
export function Switch(props: { on: boolean; label?: string; onFlip: () => unknown }) {
  const { on, label, onFlip } = props;
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-label={label}
      aria-checked={on}
      onClick={onFlip}
    />
  );
}
