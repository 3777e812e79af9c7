//! Finding every mention of a name, and renaming it.
//!
//! A global is shared by all the files of a run. So its mentions are looked for in the script, in
//! the files that it uses, and in any `others` that use one of those which has a mention.

use std::ops::Range;
use std::path::PathBuf;

use super::analysis::{Analysis, Location, ROOT, Site, Symbol};
use super::document::Document;
use super::names::Mention;
use crate::diagnostic::{Diagnostic, Result, Source, bail, line_number, tame};
use crate::guard::Guard;
use crate::library::MODULE;
use crate::syntax;

/// The names that are neither reserved nor built-ins, and yet mean something.
const SPECIAL: [&str; 3] = ["str", "quote", MODULE];

#[derive(Debug)]
pub struct Reference {
    pub location: Location,
    /// It gives the name a value, or changes it.
    pub is_write: bool,
    /// It is where the name is defined.
    pub is_definition: bool,
}

impl Analysis {
    /// Whether the name at `offset` can be mentioned in other files.
    pub fn is_shared(&self, offset: usize) -> bool {
        self.root().names.mention_at(offset).is_some_and(|mention| mention.local.is_none())
    }

    pub fn references(&self, offset: usize, others: &[Analysis]) -> Vec<Reference> {
        let Some(mention) = self.root().names.mention_at(offset) else { return Vec::new() };
        let symbol = self.symbol(ROOT, mention);
        let (mut found, mut seen) = (Vec::new(), foldhash::HashSet::default());
        for analysis in self.sharing(symbol, others) {
            let defining = analysis.defining_sites(symbol);
            for site in analysis.sites(symbol) {
                if seen.insert((&analysis.identities[site.document], site.index)) {
                    found.push(Reference {
                        location: analysis.locate(site),
                        is_write: analysis.mention(site).is_write(),
                        is_definition: defining.contains(&site),
                    });
                }
            }
        }
        found
    }

    /// This analysis, and the others in which `symbol` is the same variable.
    fn sharing<'a>(&'a self, symbol: Symbol, others: &'a [Analysis]) -> Vec<&'a Analysis> {
        let mut sharing = vec![self];
        let mut waiting: Vec<_> =
            others.iter().filter(|_| matches!(symbol, Symbol::Global(_))).collect();
        let mut searched = 0;
        while let Some(&analysis) = sharing.get(searched) {
            let file = |site: Site| analysis.identities[site.document].as_ref();
            let mut files: Vec<&PathBuf> =
                analysis.sites(symbol).into_iter().filter_map(file).collect();
            files.dedup();
            sharing.extend(waiting.extract_if(.., |other| {
                other.identities.iter().flatten().any(|file| files.contains(&file))
            }));
            searched += 1;
        }
        sharing
    }

    /// The name at `offset`, if it is the script's own to rename.
    pub fn renamable(&self, offset: usize) -> Result<Range<usize>> {
        let Some(mention) = self.root().names.mention_at(offset) else {
            bail!("only a variable, a definition or a parameter can be renamed");
        };
        match self.symbol(ROOT, mention) {
            Symbol::Builtin(builtin) => bail!("`{}` is a built-in", builtin.name),
            Symbol::Global(name) if SPECIAL.contains(&name) => {
                bail!("`{name}` is part of the language")
            }
            _ => Ok(mention.range.clone()),
        }
    }

    /// The places at which to write `new`, or why that would change what some script means.
    pub fn rename(&self, offset: usize, new: &str, others: &[Analysis]) -> Result<Vec<Location>> {
        let old = &self.text()[self.renamable(offset)?];
        if !syntax::is_name(new) || SPECIAL.contains(&new) {
            bail!("`{}` cannot be a name", tame(new, 40);
                "a name has letters, digits and `_`, and is not a die or a word of the language");
        }
        let symbol = self.root().names.mention_at(offset).map(|mention| self.symbol(ROOT, mention));
        let Some(symbol) = symbol.filter(|_| new != old) else { return Ok(Vec::new()) };
        for analysis in self.sharing(symbol, others) {
            Guard::default().enter(|| analysis.check_rename(symbol, old, new))?;
        }
        Ok(self.references(offset, others).into_iter().map(|found| found.location).collect())
    }

    fn check_rename(&self, symbol: Symbol, old: &str, new: &str) -> Result<()> {
        let refuse = |problem: String, document: &Document, mention: &Mention| {
            let line = line_number(document.text(), mention.range.start);
            Err(Diagnostic::error(format!("{problem}, on line {line} of {}", document.source.name)))
        };
        let is_global = matches!(symbol, Symbol::Global(_));
        if let Some(&site) = self.spellings(Symbol::Global(new)).first().filter(|_| is_global) {
            let document = &self.documents[site.document];
            return refuse(format!("`{new}` is already in use"), document, self.mention(site));
        }
        let sites = self.sites(symbol);
        for (number, document) in self.documents.iter().enumerate() {
            let own = sites.iter().filter(|site| site.document == number);
            let own: Vec<_> = own.map(|site| self.mention(*site)).collect();
            let Some(first) = own.first() else { continue };
            let renamed = renamed(document, &own, new);
            let (before, after) = (declarations(document), declarations(&renamed));
            let changed = before.iter().zip(&after).enumerate().position(|(index, (a, b))| {
                let is_own = || sites.contains(&Site { document: number, index });
                // A call of the built-in that had the old name is rightly left out of its scope.
                a != b && (is_own() || document.name_of(&document.names.mentions[index]) != old)
            });
            let is_broken = renamed.parse.errors.len() > document.parse.errors.len();
            match changed.map(|index| &document.names.mentions[index]) {
                None if !is_broken => {}
                clash => {
                    return refuse(
                        format!("`{new}` would mean something else"),
                        document,
                        clash.unwrap_or(first),
                    );
                }
            }
        }
        Ok(())
    }
}

fn renamed(document: &Document, mentions: &[&Mention], new: &str) -> Document {
    let (mut text, mut copied) = (String::new(), 0);
    for mention in mentions {
        text.extend([&document.text()[copied..mention.range.start], new]);
        copied = mention.range.end;
    }
    text += &document.text()[copied..];
    Document::new(Source { name: String::new(), path: None, text })
}

/// For each mention of a local, the number of the mention that declares it.
fn declarations(document: &Document) -> Vec<Option<usize>> {
    let number = |start| document.names.mentions_before(start);
    document.names.mentions.iter().map(|mention| mention.local.map(number)).collect()
}
