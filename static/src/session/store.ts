/** Where a session keeps its work: records by name. */
export interface Store {
  read<T>(name: string): Promise<T | undefined>;
  /** All or none. An undefined record is forgotten. */
  write(records: Record<string, unknown>): Promise<void>;
  /** Changes a few small fields of a record at once, which is cheap enough for every frame. */
  amend(name: string, fields: object): void;
  /** Calls back when another tab has written a record that all tabs share. */
  watch(name: string, onChange: () => void): void;
}

/** For a lesson's scene, a worked solution or an embedded page: it lasts as long as they do. */
export function memoryStore(): Store {
  const kept = new Map<string, unknown>();
  return {
    read: async <T>(name: string) => kept.get(name) as T | undefined,
    async write(records) {
      for (const [name, value] of Object.entries(records)) kept.set(name, value);
    },
    amend() {},
    watch() {},
  };
}

// crypto.randomUUID needs HTTPS, which a classroom's address does not have.
export const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("");
