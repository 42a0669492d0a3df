/** Views are laid out for a lecture hall while presenting, and when they are drawn for a file. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { presenting } from "../preferences";

/** True for views that are drawn out of sight. They take no keys, and are not the page in view. */
export const OffStage = createContext(false);

export const useIsInHall = () => useContext(OffStage) || presenting.value;
