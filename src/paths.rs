//! Completing the path of a file, for the REPL and the language server.

use std::fs;
use std::path::{Path, is_separator};

use crate::sorted::CompactSort;

/// The paths that begin with `typed`, which starts from `base`. A folder ends in a slash.
///
/// Parts are joined with `/` on every system, since in a script's text `\` starts an escape.
pub fn starting_with(typed: &str, base: &Path) -> Vec<String> {
    completions(typed, base, is_separator)
}

fn completions(typed: &str, base: &Path, is_separator: fn(char) -> bool) -> Vec<String> {
    let typed = typed.replace(is_separator, "/");
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let listed = match folder.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => Path::new(".").join(base).join(folder),
    };
    // The usual file systems of Windows and macOS ignore case.
    let folded = |name: &str| {
        if cfg!(any(windows, target_os = "macos")) { name.to_lowercase() } else { name.to_owned() }
    };
    let entries = fs::read_dir(listed).into_iter().flatten().flatten();
    let paths = entries.filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let ending = || if entry.path().is_dir() { "/" } else { "" };
        folded(&name).starts_with(&folded(start)).then(|| format!("{folder}{name}{}", ending()))
    });
    let mut paths: Vec<_> = paths.collect();
    paths.sort_compact();
    paths
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_have_forward_slashes_where_the_system_takes_either() {
        let on_windows = |typed| completions(typed, Path::new(""), |c| matches!(c, '/' | '\\'));
        assert_eq!(on_windows("examp"), ["examples/"]);
        assert_eq!(on_windows("examples/top"), ["examples/top.dsl"]);
        assert_eq!(on_windows("docs\\ima"), ["docs/images/"]);
    }
}
