export function FilePicker({
  label,
  accept,
  onFile,
}: {
  label: string;
  accept?: string;
  onFile(file: File): void;
}) {
  return (
    <label class="button picker">
      {label}
      <input
        type="file"
        class="unseen"
        accept={accept}
        onChange={({ currentTarget }) => {
          const [file] = currentTarget.files ?? [];
          if (file) onFile(file);
          currentTarget.value = ""; // so that the same file can be picked again
        }}
      />
    </label>
  );
}
