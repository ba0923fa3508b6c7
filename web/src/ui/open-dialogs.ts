// The dialogs that are open and have no address of their own, oldest first, for Back to close.
export const openDialogs: { close: () => void }[] = [];
