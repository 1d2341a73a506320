import { useState } from "preact/hooks";
import { Field } from "../kit/fields";

export function PasswordField({ label, name, isNew }: { label: string; name: string; isNew?: boolean }) {
  const [isShown, setIsShown] = useState(false);
  return (
    <div class="password">
      <Field label={label}>
        <input
          name={name}
          {...(isShown ? { type: "text" } : { type: "password" })}
          required
          autocomplete={isNew ? "new-password" : "current-password"}
          autocapitalize="none"
          spellcheck={false}
        />
      </Field>
      <button type="button" onClick={() => setIsShown(!isShown)}>
        {isShown ? "Hide" : "Show"}
        <span class="unseen"> {label.toLowerCase()}</span>
      </button>
    </div>
  );
}
