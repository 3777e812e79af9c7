//! The real file system.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::host::Files;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(from_home(path))?.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
        if bytes.len() > most_bytes {
            let reason = format!("it is larger than {} MB", most_bytes >> 20);
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, reason));
        }
        Ok(bytes)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let path = behind_links(from_home(path))?;
        let old = fs::metadata(&path).ok();
        match &old {
            Some(old) if !old.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Some(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            // Replacing it needs only leave to write in its folder, so ask for leave to write in it.
            Some(_) => drop(File::options().write(true).open(&path)?),
            None => {}
        }
        let folder =
            path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = &old {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.write_all(bytes)?;
        new.as_file().sync_all()?;
        if old.is_some_and(|old| !can_stand_for(new.as_file(), &old)) {
            // The new file has shown that there is room.
            drop(new);
            return fs::write(&path, bytes);
        }
        new.persist(&path).map(drop).map_err(|failure| failure.error)
    }

    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(from_home(path))
    }
}

/// The path, with the user's home folder in place of a first `~`.
fn from_home(path: &Path) -> PathBuf {
    match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => path.to_owned(),
    }
}

/// Where symbolic links lead, whether or not a file is there yet.
fn behind_links(mut path: PathBuf) -> io::Result<PathBuf> {
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Whether `new` can replace `old` without taking it from its owner, its group or its other names.
#[cfg(unix)]
fn can_stand_for(new: &File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let is_owned_alike = |new: fs::Metadata| (new.uid(), new.gid()) == (old.uid(), old.gid());
    old.nlink() == 1
        && (new.metadata().is_ok_and(is_owned_alike)
            || fchown(new, Some(old.uid()), Some(old.gid())).is_ok())
}

#[cfg(not(unix))]
fn can_stand_for(_: &File, _: &fs::Metadata) -> bool {
    true
}
