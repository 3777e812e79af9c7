//! The keys of a dictionary as names in a file, where every name is text.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use crate::diagnostic::{Result, bail};
use crate::guard;
use crate::value::Value;

/// Text keys as they are, and others by `stringify`. Two keys may not get one name.
pub fn key_names<'a>(keys: impl Iterator<Item = &'a Value> + Clone) -> Result<Vec<Cow<'a, str>>> {
    if let Some(names) = keys.clone().map(|key| key.as_str().map(Cow::Borrowed)).collect() {
        return Ok(names);
    }
    let mut names = Vec::new();
    let mut owners = HashMap::new();
    for (position, key) in keys.enumerate() {
        guard::poll_every(position)?;
        let name = key.to_plain()?;
        if let Some(owner) = owners.insert(name.clone(), key) {
            bail!("the keys {} and {} would be written alike", owner.brief(), key.brief();
                "every name in the file is text: change one key, or write `[keys(x), values(x)]`");
        }
        names.push(Cow::Owned(name));
    }
    Ok(names)
}
