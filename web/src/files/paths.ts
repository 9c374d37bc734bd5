export const pathIn = (folder: string, name: string) => (folder ? `${folder}/${name}` : name);

/** All lies in "", and a folder in itself. */
export const liesIn = (path: string, folder: string) =>
  !folder || path === folder || path.startsWith(`${folder}/`);
