//! A script with the files that it uses, and what each name in them means.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use super::document::Document;
use super::names::{Form, Mention, Usage};
use crate::builtins::Builtin;
use crate::diagnostic::Source;
use crate::guard::Guard;
use crate::host::Files;
use crate::interpreter::{decode_source, folder_of};
use crate::library::{self, MODULE};
use crate::limits::{SOURCE_BYTES, USE_DEPTH};
use crate::syntax::ast::ExprKind;
use crate::syntax::{Kind, Place};

/// The script that questions are about, among the documents.
pub(super) const ROOT: usize = 0;

#[derive(Default)]
pub struct Analysis {
    pub(super) documents: Vec<Document>,
    /// The one spelling of each document's path.
    pub(super) identities: Vec<Option<PathBuf>>,
    /// Each `use` in the root, and the documents that it is the first to bring in.
    uses: Vec<(Range<usize>, Range<usize>)>,
    /// The mentions of each name that is not a local, with those of a used file at its `use`.
    globals: HashMap<String, Vec<Site>>,
    pub(super) module_in_scope: bool,
}

/// A mention, by its document and its place among that one's mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub document: usize,
    pub index: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Symbol<'a> {
    /// Known by where it is declared.
    Local {
        document: usize,
        declared: usize,
    },
    Global(&'a str),
    Builtin(&'static Builtin),
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

impl Analysis {
    /// A file that cannot be read is left out. [`super::check`] reports it.
    pub fn new(source: Source, files: &dyn Files) -> Self {
        let mut analysis = Self::default();
        Guard::default().enter(|| analysis.load(source, files, 0));
        analysis
    }

    fn load(&mut self, source: Source, files: &dyn Files, depth: usize) {
        let identity = |path: &PathBuf| files.identity(path).unwrap_or_else(|_| path.clone());
        let (document, folder) = (self.documents.len(), folder_of(&source).to_owned());
        self.identities.push(source.path.as_ref().map(identity));
        self.documents.push(Document::new(source));

        let mut used = Vec::new();
        for statement in &self.documents[document].parse.statements {
            match &statement.kind {
                ExprKind::UseFile(name) if depth < USE_DEPTH => {
                    used.push((statement.span.range(), folder.join(name)));
                }
                ExprKind::UseModule(name) => self.module_in_scope |= name.text == MODULE,
                _ => {}
            }
        }
        let mut noted = 0;
        for (statement, path) in used {
            self.note_globals(document, &mut noted, statement.start);
            let first = self.documents.len();
            if !self.identities.contains(&Some(identity(&path)))
                && let Ok(bytes) = files.read(&path, SOURCE_BYTES)
                && let Ok(source) = decode_source(path.display().to_string(), Some(path), &bytes)
            {
                self.load(source, files, depth + 1);
            }
            if document == ROOT {
                self.uses.push((statement, first..self.documents.len()));
            }
        }
        self.note_globals(document, &mut noted, usize::MAX);
    }

    /// Notes the mentions from number `next` up to the offset `end`.
    fn note_globals(&mut self, document: usize, next: &mut usize, end: usize) {
        let script = &self.documents[document];
        while let Some(mention) = script.names.mentions.get(*next).filter(|it| it.range.start < end)
        {
            if mention.local.is_none() {
                let sites = self.globals.entry(script.name_of(mention).to_owned()).or_default();
                sites.push(Site { document, index: *next });
            }
            *next += 1;
        }
    }

    pub fn text(&self) -> &str {
        self.root().text()
    }

    pub(super) fn root(&self) -> &Document {
        &self.documents[ROOT]
    }

    pub(super) fn mention(&self, site: Site) -> &Mention {
        &self.documents[site.document].names.mentions[site.index]
    }

    pub(super) fn locate(&self, site: Site) -> Location {
        let source = self.documents[site.document].source.clone();
        Location { source, range: self.mention(site).range.clone() }
    }

    /// The `use` in the script that leads to the file at `path`, as a diagnostic's source has it.
    pub fn use_of(&self, path: &std::path::Path) -> Option<Range<usize>> {
        let used = self.documents.iter().position(|it| it.source.path.as_deref() == Some(path))?;
        self.uses.iter().find(|(_, brought)| brought.contains(&used)).map(|(at, _)| at.clone())
    }

    /// Where the name at `offset` is defined, or the start of the file that a `use` there names.
    pub fn definitions(&self, offset: usize) -> Vec<Location> {
        if let Some((_, brought)) = self.uses.iter().find(|(at, _)| at.contains(&offset)) {
            let start = |used: &Document| Location { source: used.source.clone(), range: 0..0 };
            return self.documents[brought.clone()].iter().take(1).map(start).collect();
        }
        let Some(mention) = self.root().names.mention_at(offset) else { return Vec::new() };
        let sites = self.defining_sites(self.symbol(ROOT, mention));
        sites.into_iter().map(|site| self.locate(site)).collect()
    }

    /// A local's declaration, every definition of a global, or else the `set` that starts it off.
    pub(super) fn defining_sites(&self, symbol: Symbol) -> Vec<Site> {
        let form = |site: &Site| self.mention(*site).binding().map(|binding| &binding.form);
        let mut sites = self.spellings(symbol);
        sites.retain(|site| form(site).is_some());
        let is_code =
            |site: &Site| matches!(form(site), Some(Form::Definition | Form::Function(_)));
        if matches!(symbol, Symbol::Global(_)) && sites.iter().any(is_code) {
            return sites.into_iter().filter(is_code).collect();
        }
        let top_level = sites.iter().find(|site| self.is_statement(**site));
        top_level.or(sites.first()).into_iter().copied().collect()
    }

    /// Whether the mention is bound by a statement at the top level.
    pub(super) fn is_statement(&self, site: Site) -> bool {
        let (document, mention) = (&self.documents[site.document], self.mention(site));
        mention.binding().is_some_and(|binding| match document.statement_holding(&binding.whole) {
            Some(statement) => mention.local.is_none() && statement.span.range() == binding.whole,
            None => mention.local.is_none(),
        })
    }

    /// The mentions of the variable, and the calls of any built-in that shares its name.
    pub(super) fn spellings(&self, symbol: Symbol) -> Vec<Site> {
        match symbol {
            Symbol::Local { document, declared } => {
                let mentions = self.documents[document].names.mentions.iter().enumerate();
                let own = mentions.filter(|(_, mention)| mention.local == Some(declared));
                own.map(|(index, _)| Site { document, index }).collect()
            }
            Symbol::Global(name) => self.globals.get(name).cloned().unwrap_or_default(),
            Symbol::Builtin(_) => Vec::new(),
        }
    }

    /// The mentions that mean `symbol`.
    pub(super) fn sites(&self, symbol: Symbol) -> Vec<Site> {
        let (variable, is_builtin) = match symbol {
            Symbol::Builtin(builtin) => (Symbol::Global(builtin.name), true),
            _ => (symbol, false),
        };
        let mut sites = self.spellings(variable);
        let Some(&first) = sites.first() else { return sites };
        let name = self.documents[first.document].name_of(self.mention(first));
        let claim = self.claim(variable, name);
        sites.retain(|site| claim.covers(self.mention(*site)) != is_builtin);
        sites
    }

    pub(super) fn symbol(&self, document: usize, mention: &Mention) -> Symbol<'_> {
        let name = self.documents[document].name_of(mention);
        let variable = match mention.local {
            Some(declared) => Symbol::Local { document, declared },
            None => Symbol::Global(name),
        };
        match self.builtin(name) {
            Some(builtin) if !self.claim(variable, name).covers(mention) => {
                Symbol::Builtin(builtin)
            }
            _ => variable,
        }
    }

    pub(super) fn builtin(&self, name: &str) -> Option<&'static Builtin> {
        library::find(name)
            .or_else(|| library::find_in_module(name).filter(|_| self.module_in_scope))
    }

    /// The function of the module that the token is, as `game` is in `pit.game`.
    pub(super) fn member(&self, name: Place) -> Option<&'static Builtin> {
        let is_member =
            name.previous().kind() == Kind::Dot && self.is_module(name.previous().previous());
        library::find_in_module(name.typed()).filter(|_| is_member)
    }

    pub(super) fn is_module(&self, name: Place) -> bool {
        let mention = self.root().names.mention_at(name.token().range().start);
        name.typed() == MODULE
            && mention.is_some_and(|it| self.defining_sites(self.symbol(ROOT, it)).is_empty())
    }

    /// The globals that some code gives a value.
    pub(super) fn bound_globals(&self) -> impl Iterator<Item = &str> {
        let is_bound = |sites: &[Site]| sites.iter().any(|site| is_binding(self.mention(*site)));
        self.globals.iter().filter(move |(_, sites)| is_bound(sites)).map(|(name, _)| name.as_str())
    }

    /// A call reaches a variable only if it holds a function, which the text does not always show.
    /// Then it is taken to hold one if it is used for nothing else.
    fn claim(&self, variable: Symbol, name: &str) -> Claim {
        if self.builtin(name).is_none() {
            return Claim::All;
        }
        let mentions: Vec<_> =
            self.spellings(variable).into_iter().map(|it| self.mention(it)).collect();
        let forms = || mentions.iter().filter_map(|it| it.binding()).map(|binding| &binding.form);
        let is_read = mentions.iter().any(|it| matches!(it.usage, Usage::Read | Usage::Update));
        let is_unknown = |form: &Form| !matches!(form, Form::Data | Form::Definition);
        if !mentions.iter().any(|mention| is_binding(mention)) {
            Claim::None
        } else if forms()
            .any(|form| matches!(form, Form::Function(_)) || !is_read && is_unknown(form))
        {
            Claim::All
        } else {
            Claim::AllButCalls
        }
    }
}

fn is_binding(mention: &Mention) -> bool {
    matches!(mention.usage, Usage::Bind(_) | Usage::Pin)
}

/// Which mentions of its name a variable takes from the built-in of that name.
#[derive(Clone, Copy)]
enum Claim {
    All,
    AllButCalls,
    None,
}

impl Claim {
    fn covers(self, mention: &Mention) -> bool {
        match self {
            Self::All => true,
            Self::AllButCalls => !matches!(mention.usage, Usage::Call),
            Self::None => false,
        }
    }
}
