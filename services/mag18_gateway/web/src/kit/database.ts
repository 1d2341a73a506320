// IndexedDB, with promises.

/** Gives a function that begins a transaction. It connects again after the browser's storage has been cleared. */
export function objectStore(database: string, name: string): (mode: IDBTransactionMode) => Promise<IDBObjectStore> {
  let connection: Promise<IDBDatabase> | undefined;

  async function connect() {
    const opening = indexedDB.open(database, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(name);
    const opened = await resultOf(opening);
    opened.onclose = () => {
      connection = undefined;
    };
    return opened;
  }

  return async (mode) => {
    connection ??= connect();
    return (await connection).transaction(name, mode).objectStore(name);
  };
}

export function resultOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
