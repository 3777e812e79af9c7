//! How much of a value the rest of the game can tell.
//!
//! A variable with no demand on it is dead. For an array there are degrees of being alive: the game
//! may never look at its order, or may use only its sum, or its three highest, or only whether each
//! element is above 4. A draw then makes one array for each class that the game can tell apart, and
//! a store replaces an array with the plainest of its class. Other values are never changed.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::tree::{Node, Variable};
use crate::value::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Demand {
    /// If present, only these elements matter, and the other fields speak of them.
    pub keep: Option<Keep>,
    pub detail: Detail,
    pub length: bool,
    pub elements: Elements,
    /// If present, only the entries at these indices or keys matter.
    pub parts: Option<Vec<Value>>,
    /// If present, the value as a whole matters only through the views of these numbers.
    pub seen: Option<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Nothing,
    /// The sum of the elements.
    Total,
    /// How many different elements there are.
    Variety,
    /// Which elements there are.
    Kinds,
    /// How many there are of each.
    Counts,
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Keep {
    pub end: End,
    pub count: Quantity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Highest,
    Lowest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Fixed(u64),
    /// The value of the view of this number.
    Computed(usize),
}

/// What matters of each element.
#[derive(Clone, Debug, PartialEq)]
pub enum Elements {
    /// Only what the views of these numbers give for it.
    Through(Vec<usize>),
    Each(Rc<Demand>),
    Whole,
}

/// Pure code from later in the game that can be run early, because nothing in between writes what
/// it reads.
pub struct View {
    pub node: Node,
    pub subject: Subject,
    /// Its other inputs.
    pub reads: Vec<Variable>,
}

/// Where a view takes the element that it is to see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    None,
    /// In this variable.
    Element(Variable),
    /// As the only element of an array in this variable.
    Array(Variable),
}

impl Subject {
    pub fn variable(self) -> Option<Variable> {
        match self {
            Self::None => None,
            Self::Element(variable) | Self::Array(variable) => Some(variable),
        }
    }
}

impl Demand {
    pub const WHOLE: Self = Self::of(Detail::Order);
    pub const LENGTH: Self = Self {
        keep: None,
        detail: Detail::Nothing,
        length: true,
        elements: Elements::Through(Vec::new()),
        parts: None,
        seen: None,
    };

    pub const fn of(detail: Detail) -> Self {
        let length = matches!(detail, Detail::Counts | Detail::Order);
        Self { keep: None, detail, length, elements: Elements::Whole, parts: None, seen: None }
    }

    pub fn with(self, elements: Elements) -> Self {
        Self { elements, ..self }
    }

    /// Only the entry at `key` matters, if that is known.
    pub fn only(self, key: Option<Value>) -> Self {
        Self { parts: key.map(|key| vec![key]), seen: None, ..self }
    }

    /// Whether the entry at `key` matters. On an array, a text key names a column of every row.
    pub fn includes(&self, key: &Value, is_array: bool) -> bool {
        let matches = |part: &Value| part == key || is_array && part.as_str().is_some();
        self.parts.as_ref().is_none_or(|parts| parts.iter().any(matches))
    }

    pub fn is_ordered(&self) -> bool {
        self.detail == Detail::Order
    }

    pub fn fixed_keep(&self) -> Option<(End, u64)> {
        let Keep { end, count: Quantity::Fixed(count) } = self.keep? else { return None };
        Some((end, count))
    }

    /// The demand on each element.
    pub fn on_element(&self) -> Self {
        if let Elements::Each(each) = &self.elements { Self::clone(each) } else { Self::WHOLE }
    }

    /// What an array must keep of its elements if this is the demand on each. It goes one level
    /// deep, so that the analysis ends.
    pub fn as_elements(&self) -> Elements {
        match &self.elements {
            _ if self.is_ordered() => self.seen.clone().map_or(Elements::Whole, Elements::Through),
            Elements::Each(_) => Elements::Each(Rc::new(self.clone().with(Elements::Whole))),
            _ => Elements::Each(Rc::new(self.clone())),
        }
    }

    /// The demand on each of several arrays that are joined to make this one.
    pub fn on_piece(&self) -> Self {
        match self.detail {
            _ if self.keep.is_some() => Self { keep: self.keep, ..Self::of(Detail::Counts) },
            Detail::Variety => Self { detail: Detail::Kinds, ..self.clone().only(None) },
            _ => self.clone().only(None),
        }
    }

    /// The demand on an array whose elements are turned one by one into those of this one.
    pub fn before_mapping(&self) -> Self {
        match self.detail {
            Detail::Order => Self::WHOLE,
            Detail::Counts | Detail::Total => Self::of(Detail::Counts),
            _ if self.keep.is_some() => Self::of(Detail::Counts),
            _ => Self { length: self.length, ..Self::of(Detail::Kinds) },
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        let (low, high) = (self.detail.min(other.detail), self.detail.max(other.detail));
        if self.keep != other.keep {
            return Self::of(high.max(Detail::Counts));
        }
        let is_mixed = low == Detail::Total && high != low;
        let detail = if is_mixed { high.max(Detail::Counts) } else { high };
        let length = self.length || other.length || detail >= Detail::Counts;
        let seen = self.seen.as_ref().zip(other.seen.as_ref()).map(|(a, b)| union(a, b));
        let parts = self.parts.as_ref().zip(other.parts.as_ref()).map(|(a, b)| union(a, b));
        Self {
            keep: self.keep,
            detail,
            length,
            elements: self.elements.join(&other.elements),
            parts,
            seen,
        }
    }

    /// The views that it relies on.
    pub fn views(&self) -> Vec<usize> {
        let mut views = match &self.elements {
            Elements::Through(views) => views.clone(),
            Elements::Each(each) => each.views(),
            Elements::Whole => Vec::new(),
        };
        if let Some(Keep { count: Quantity::Computed(view), .. }) = self.keep {
            views.push(view);
        }
        views
    }

    /// Stops relying on views, if any of them `is_stale`.
    pub fn drop_views(&mut self, is_stale: impl Fn(usize) -> bool) {
        if self.views().into_iter().any(is_stale) {
            *self = match self.keep {
                Some(_) => Self::of(Detail::Counts),
                None => self.clone().with(Elements::Whole),
            };
        }
    }
}

impl Elements {
    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Through(none), some) | (some, Self::Through(none)) if none.is_empty() => {
                some.clone()
            }
            (Self::Through(a), Self::Through(b)) => Self::Through(union(a, b)),
            (Self::Each(a), Self::Each(b)) => a.join(b).as_elements(),
            _ => Self::Whole,
        }
    }
}

pub fn union<T: Ord + Clone>(a: &[T], b: &[T]) -> Vec<T> {
    let mut all = [a, b].concat();
    all.sort_unstable();
    all.dedup();
    all
}

/// The demand on each live variable at one point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demands(pub BTreeMap<Variable, Demand>);

impl Demands {
    pub fn get(&self, variable: Variable) -> Option<&Demand> {
        self.0.get(&variable)
    }

    pub fn is_live(&self, variable: Variable) -> bool {
        self.0.contains_key(&variable)
    }

    pub fn add(&mut self, variable: Variable, demand: &Demand) {
        let joined = self.get(variable).map_or_else(|| demand.clone(), |old| old.join(demand));
        self.0.insert(variable, joined);
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|(variable, demand)| self.add(*variable, demand));
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.0.keys().copied().collect()
    }
}
