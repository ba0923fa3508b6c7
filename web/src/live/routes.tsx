import { Activity, House, Radar } from "lucide-preact";
import type { Route } from "../shell/router.ts";
import { ActivityPage } from "./activity-page.tsx";
import { HomePage } from "./home-page.tsx";
import { RoomPage } from "./room-page.tsx";
import { RoomsPage } from "./rooms-page.tsx";
import "./home.css";
import "./room.css";

export const routes: Route[] = [
  { path: "/", page: HomePage, nav: { group: "", label: "Home", icon: House } },
  { path: "/rooms", page: RoomsPage, nav: { group: "Live", label: "Rooms", icon: Radar } },
  { path: "/rooms/:id", page: RoomPage },
  {
    path: "/activity",
    page: ActivityPage,
    nav: { group: "Live", label: "Activity", icon: Activity },
  },
];
