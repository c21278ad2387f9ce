interface ChoiceProps {
  /** Radio buttons share a group; without one it is a checkbox. */
  group?: string;
  title: string;
  detail: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Choice({ group, title, detail, checked, onChange }: ChoiceProps) {
  return (
    <label class="choice">
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {title} <small>{detail}</small>
      </span>
    </label>
  );
}
