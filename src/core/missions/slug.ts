/** A few words of a title, safe in the name of a file or a branch. */
export function slugOf(title: string): string {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .match(/[a-z\d]{1,20}/g) ?? ['untitled'];
  return words.slice(0, 4).join('-');
}
