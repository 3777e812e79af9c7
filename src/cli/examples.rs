//! `gelt examples`: the files of `examples/`, built into the binary.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use super::streams;
use crate::diagnostic::{Cause, Diagnostic, Result, SourceId, Sources};
use crate::syntax::{self, ast::ExprKind};

pub struct Example {
    file: &'static str,
    bytes: &'static [u8],
}

/// `build.rs` writes this list.
static ALL: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

/// What the command prints: the list, one example, or the names of the files written `into` a folder.
pub fn run(name: Option<&str>, into: Option<&Path>) -> Result<String> {
    let example = name.map(named).transpose()?;
    match (example, into) {
        (None, None) => Ok(list()),
        (None, Some(folder)) => copy(&ALL.iter().collect::<Vec<_>>(), folder),
        (Some(example), Some(folder)) => copy(&example.with_companions(), folder),
        (Some(example), None) => {
            example.mention_data();
            Ok(example.standing_alone(&mut vec![example.file]))
        }
    }
}

pub fn find(name: &str) -> Option<&'static Example> {
    let script = || ALL.iter().find(|example| example.name() == Some(name));
    ALL.iter().find(|example| example.file == name).or_else(script)
}

fn named(name: &str) -> Result<&'static Example> {
    find(name).ok_or_else(|| {
        Diagnostic::new(Cause::Unreadable, format!("there is no example `{name}`"))
            .suggest(name, ALL.iter().filter_map(Example::name))
            .hint("`gelt examples` lists them")
    })
}

fn list() -> String {
    let width = ALL.iter().filter_map(Example::name).map(str::len).max().unwrap_or_default();
    let mut page = String::new();
    for (name, text) in ALL.iter().filter_map(|example| Some((example.name()?, example.text()))) {
        let description = text.lines().next().unwrap_or_default().trim_matches(['/', ' ']);
        let _ = writeln!(page, "{name:width$}  {description}");
    }
    page + "\n`gelt examples NAME` prints one, and `gelt examples NAME | gelt` runs it.\n\
            One that loads a data file needs `gelt examples NAME --into FOLDER`.\n"
}

/// Writes all the files or none, and never over a different one.
fn copy(examples: &[&Example], folder: &Path) -> Result<String> {
    let failure = |path: &Path, reason: &dyn std::fmt::Display| {
        Diagnostic::new(Cause::Unreadable, format!("cannot write {}: {reason}", path.display()))
    };
    let files: Vec<_> =
        examples.iter().map(|example| (folder.join(example.file), example)).collect();
    for (path, example) in &files {
        if path.exists()
            && !(path.is_file() && fs::read(path).is_ok_and(|old| old == example.bytes))
        {
            return Err(
                failure(path, &"a different file has that name").hint("name another folder")
            );
        }
    }
    fs::create_dir_all(folder).map_err(|error| failure(folder, &error))?;
    let mut written = String::new();
    for (path, example) in files {
        fs::write(&path, example.bytes).map_err(|error| failure(&path, &error))?;
        let _ = writeln!(written, "{}", path.display());
    }
    Ok(written)
}

impl Example {
    /// `None` for a file of data.
    fn name(&self) -> Option<&'static str> {
        self.file.strip_suffix(".dsl")
    }

    fn text(&self) -> std::borrow::Cow<'static, str> {
        String::from_utf8_lossy(self.bytes)
    }

    /// Itself, and every bundled file that it names in quotes, however indirectly.
    fn with_companions(&'static self) -> Vec<&'static Example> {
        let (mut found, mut searched) = (vec![self], 0);
        while let Some(text) = found.get(searched).map(|example| example.text()) {
            for other in ALL.iter().filter(|other| text.contains(&format!("\"{}\"", other.file))) {
                if found.iter().all(|known| known.file != other.file) {
                    found.push(other);
                }
            }
            searched += 1;
        }
        found
    }

    /// Says where to get the data that it loads.
    fn mention_data(&'static self) {
        let Some(name) = self.name() else { return };
        for data in self.with_companions().iter().filter(|other| other.name().is_none()) {
            let note = Diagnostic::new(Cause::Note, format!("this example reads {}", data.file))
                .hint(format!("`gelt examples {name} --into .` writes it here, with the script"));
            streams::report(&note, &Sources::default());
        }
    }

    /// Its text, with each script that it uses written out in place, unless that is `included`.
    fn standing_alone(&self, included: &mut Vec<&'static str>) -> String {
        let text = self.text();
        let (mut out, mut copied) = (String::new(), 0);
        let script = self.name().and_then(|_| syntax::parse(&text, SourceId::default()).ok());
        for statement in script.unwrap_or_default() {
            let ExprKind::UseFile(file) = &statement.kind else { continue };
            let Some(used) = find(file) else { continue };
            out += &text[copied..statement.span.range().start];
            copied = statement.span.range().end;
            if !included.contains(&used.file) {
                included.push(used.file);
                let body = used.standing_alone(included);
                let _ = write!(out, "/* From {file}: */\n{body}/* The end of {file}. */");
            }
        }
        out + &text[copied..]
    }
}
