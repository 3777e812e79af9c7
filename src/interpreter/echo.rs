//! What a top-level statement shows.

use crate::diagnostic::Result;
use crate::eval::Machine;
use crate::host::{Channel, output_error};
use crate::show::json;
use crate::tree::Echo;
use crate::value::{Text, Value};
use crate::world::GlobalId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// Each statement and its value.
    Echo,
    /// Only logs.
    Quiet,
    /// A line of JSON for each expression.
    Json,
    /// Not even logs, as in a file that `use` runs.
    Nothing,
}

pub(super) fn show(m: &mut Machine, echo: &Echo, value: &Value, output: Output) -> Result<()> {
    let log = value.as_str().filter(|text| text.ends_with('\n') && matches!(echo, Echo::Value(_)));
    let mut write = |pieces: &[&str]| {
        let written = pieces.iter().try_for_each(|piece| m.console.write(Channel::Results, piece));
        written.map_err(output_error)
    };
    match (output, echo, log) {
        (Output::Nothing, ..) => return Ok(()),
        (_, Echo::Value(_), _) if value.is_null() => {}
        (Output::Json, Echo::Value(_), _) => write(&[&json::to_line(value)?, "\n"])?,
        (Output::Quiet, _, Some(log)) => write(&[log])?,
        (Output::Json | Output::Quiet, ..) => {}
        (Output::Echo, Echo::Definition(line), _) => write(&[line, "\n"])?,
        (Output::Echo, Echo::Store(target), _) => write(&[target, " ← ", &value.to_echo()?, "\n"])?,
        (Output::Echo, Echo::Value(source), Some(log)) => write(&[log, source, " → \"done\"\n"])?,
        (Output::Echo, Echo::Value(source), None) => {
            write(&[source, " → ", &value.to_echo()?, "\n"])?
        }
    }
    // So that the next game's log starts afresh.
    if log.is_some() && m.world.get(GlobalId::LOG) == Some(value) {
        m.assign(GlobalId::LOG.into(), Value::Text(Text::default()))?;
    }
    Ok(())
}
