//! The trading game Pit.
