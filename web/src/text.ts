/** Text as it is compared: letter case and Unicode form make no difference. */
export const normalised = (text: string): string => text.normalize("NFKC").toLowerCase();
