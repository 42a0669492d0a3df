interface Props {
  label: string;
  accept?: string;
  onFile?(file: File): void;
  /** In its place, where several may be picked. */
  onFiles?(files: File[]): void;
}

export function FilePicker({ label, accept, onFile, onFiles }: Props) {
  return (
    <label class="button picker">
      {label}
      <input
        type="file"
        class="unseen"
        accept={accept}
        multiple={Boolean(onFiles)}
        onChange={({ currentTarget }) => {
          const files = [...(currentTarget.files ?? [])];
          if (files.length) onFiles ? onFiles(files) : onFile?.(files[0]);
          currentTarget.value = ""; // so that the same file can be picked again
        }}
      />
    </label>
  );
}
