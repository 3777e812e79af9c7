//! How much of a value the rest of the game can tell.
//!
//! A variable with no demand on it is dead. For an array there are degrees of being alive: the game
//! may never look at its order, or may use only its sum, or its three highest. A store replaces an
//! array with the plainest of those that the game cannot tell from it, and a lazy array is drawn in
//! no more detail than is wanted. Other values are never changed.

use std::rc::Rc;

use crate::sorted::SortedMap;
use crate::tree::Variable;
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
    /// Whether the keys of a dictionary matter, and not only its values.
    pub keys: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    Nothing,
    /// The sum of the elements.
    Total,
    /// How many different elements there are.
    Variety,
    /// Which elements there are.
    Kinds,
    /// The sizes of its sets of equal elements, or some of those, but not what is in each.
    Matches(Option<Keep>),
    /// How many there are of each.
    Counts,
    Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keep {
    pub end: End,
    pub count: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum End {
    Highest,
    Lowest,
}

/// What matters of each element.
#[derive(Clone, Debug, PartialEq)]
pub enum Elements {
    Nothing,
    Each(Rc<Demand>),
    Whole,
}

impl Detail {
    /// The least detail that gives both.
    fn join(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (low, high) if low == high || low == Self::Nothing => high,
            (Self::Variety, Self::Kinds) => Self::Kinds,
            (Self::Variety | Self::Matches(_), Self::Matches(_)) => Self::Matches(None),
            (_, high) => high.max(Self::Counts),
        }
    }
}

impl Demand {
    pub const WHOLE: Self = Self::of(Detail::Order);
    pub const LENGTH: Self = Self {
        keep: None,
        detail: Detail::Nothing,
        length: true,
        elements: Elements::Nothing,
        parts: None,
        keys: false,
    };

    pub const fn of(detail: Detail) -> Self {
        let length = matches!(detail, Detail::Counts | Detail::Order);
        Self { keep: None, detail, length, elements: Elements::Whole, parts: None, keys: true }
    }

    pub fn with(self, elements: Elements) -> Self {
        Self { elements, ..self }
    }

    /// Only the entry at `key` matters, if that is known.
    pub fn only(self, key: Option<Value>) -> Self {
        Self { parts: key.map(|key| vec![key]), ..self }
    }

    /// Whether the entry at `key` matters. On an array, a text key names a column of every row.
    pub fn includes(&self, key: &Value, is_array: bool) -> bool {
        let matches = |part: &Value| part == key || is_array && part.as_str().is_some();
        self.parts.as_ref().is_none_or(|parts| parts.iter().any(matches))
    }

    pub fn is_ordered(&self) -> bool {
        self.detail == Detail::Order
    }

    /// The demand on each element.
    pub fn on_element(&self) -> Self {
        if let Elements::Each(each) = &self.elements { Self::clone(each) } else { Self::WHOLE }
    }

    /// What an array must keep of its elements if this is the demand on each. It goes one level
    /// deep, so that the analysis ends.
    pub fn as_elements(&self) -> Elements {
        match &self.elements {
            _ if self.is_ordered() => Elements::Whole,
            Elements::Each(_) => Elements::Each(Rc::new(self.clone().with(Elements::Whole))),
            _ => Elements::Each(Rc::new(self.clone())),
        }
    }

    /// The demand on each of several arrays that are joined to make this one.
    pub fn on_piece(&self) -> Self {
        match self.detail {
            _ if self.keep.is_some() => Self { keep: self.keep, ..Self::of(Detail::Counts) },
            Detail::Matches(_) => Self::of(Detail::Counts),
            Detail::Variety => Self { detail: Detail::Kinds, ..self.clone().only(None) },
            _ => self.clone().only(None),
        }
    }

    /// The demand on an array whose elements are turned one by one into those of this one.
    pub fn before_mapping(&self) -> Self {
        match self.detail {
            Detail::Order => Self::WHOLE,
            Detail::Counts | Detail::Matches(_) | Detail::Total => Self::of(Detail::Counts),
            _ if self.keep.is_some() => Self::of(Detail::Counts),
            _ => Self { length: self.length, ..Self::of(Detail::Kinds) },
        }
    }

    pub fn join(&self, other: &Self) -> Self {
        let mut detail = self.detail.join(other.detail);
        if self.keep != other.keep {
            return Self::of(detail.max(Detail::Counts));
        }
        let length = self.length || other.length || detail >= Detail::Counts;
        if length && matches!(detail, Detail::Matches(_)) {
            detail = Detail::Matches(None);
        }
        Self {
            keep: self.keep,
            detail,
            length,
            elements: self.elements.join(&other.elements),
            parts: self.parts.as_ref().zip(other.parts.as_ref()).map(|(a, b)| union(a, b)),
            keys: self.keys || other.keys,
        }
    }
}

impl Elements {
    fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Nothing, some) | (some, Self::Nothing) => some.clone(),
            (Self::Each(a), Self::Each(b)) => a.join(b).as_elements(),
            _ => Self::Whole,
        }
    }
}

fn union<T: Ord + Clone>(a: &[T], b: &[T]) -> Vec<T> {
    let mut all = [a, b].concat();
    all.sort_unstable();
    all.dedup();
    all
}

/// The demand on each live variable at one point.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demands(pub SortedMap<Variable, Demand>);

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

    /// Passes back over a store to the whole of `variable`, and gives the demand on what is stored.
    pub fn kill(&mut self, variable: Variable) -> Option<Demand> {
        self.0.remove(&variable)
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|(variable, demand)| self.add(*variable, demand));
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.0.keys().copied().collect()
    }
}
