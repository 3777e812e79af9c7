//! `sweep`: one result for each combination of pinned settings.

use std::ops::Range;

use crate::chance::Chance;
use crate::diagnostic::{Diagnostic, Result, Span, bail};
use crate::eval::{self, Machine, Shard, StudyCall};
use crate::ir::{Reach, pins};
use crate::limits::SWEEP_COMBINATIONS;
use crate::value::{Array, Dict, Entries, Value};
use crate::world::{Global, GlobalId};

struct Setting<'a> {
    name: &'a Value,
    global: GlobalId,
    choices: &'a [Value],
}

pub fn run(m: &mut Machine, call: &StudyCall) -> Result<Value> {
    let reach = Reach::of(call.body, &m.shared.program, &m.world, m.frame());
    let settings = read_settings(m, call, &reach)?;
    let combinations = settings.iter().map(|setting| setting.choices.len() as u64);
    let combinations = combinations.fold(1, u64::saturating_mul);
    if combinations > SWEEP_COMBINATIONS {
        return Err(Diagnostic::limit(format!(
            "this sweep has more than {SWEEP_COMBINATIONS} combinations"
        ))
        .hint("every setting multiplies them: try fewer values of each"));
    }
    warn_of_stale_globals(m, call, &settings);

    let code = eval::compile(call.body, call.locals);
    let (world, frame) = (m.world.clone(), m.frame().to_vec());
    // Inside `exact` the draws are a probe's, and stay so.
    let key = if m.chance.probe().is_some() { None } else { Some(m.chance.next_key()?) };
    let share = share(m, combinations);
    let mut rows = Array::buffer(share.len() as u64)?;
    for combination in share {
        m.shared.guard.check()?;
        m.world.clone_from(&world);
        m.frame_mut().clone_from_slice(&frame);
        let row = pin_combination(m, &settings, combination);
        let outer_chance =
            key.map(|key| std::mem::replace(&mut m.chance, Chance::for_trial(key, 0)));
        let result = m.run_whole(&code);
        if let Some(chance) = outer_chance {
            m.chance = chance;
        }
        let settings = Value::Dict(Dict::new(row.clone())?);
        let result =
            result.map_err(|error| error.note(format!("in `sweep`, at {}", settings.brief())))?;
        rows.push(finish_row(row, result, call.body.span)?);
    }
    Value::array(rows)
}

/// The combinations to run. Shards are consecutive, so that their rows join up into the whole. A sweep
/// inside another study is part of one result, and is never cut.
fn share(m: &Machine, combinations: u64) -> Range<usize> {
    let shard = m.shared.settings.shard.filter(|_| m.study_depth == 1 && !m.in_study);
    let Shard { number, of } = shard.unwrap_or(Shard { number: 1, of: 1 });
    let end_of = |number: u32| (combinations * u64::from(number)).div_ceil(of.into()) as usize;
    end_of(number - 1)..end_of(number)
}

fn read_settings<'a>(m: &Machine, call: &'a StudyCall, reach: &Reach) -> Result<Vec<Setting<'a>>> {
    let example = "write them as in `sweep({n: 2..6, ante: [1, 3]}, e)`";
    let Value::Dict(settings) = &call.setting else {
        return Err(call.setting.mismatch("`sweep` needs a dictionary of settings").hint(example));
    };
    let read = |(name, choices): (&'a Value, &'a Value)| {
        let Some(text) = name.as_str() else {
            return Err(name.mismatch("a setting of `sweep` must be a name").hint(example));
        };
        if reach.reads_locals.iter().any(|local| *call.locals[local.0 as usize].name == *text) {
            bail!("`{text}` is a local here, and `sweep` pins only globals"; "give the setting another name");
        }
        let global = pins::check_in_reach(text, call.body, reach, &m.shared.program)?;
        let choices =
            if let Value::Array(items) = choices { items } else { std::slice::from_ref(choices) };
        Ok(Setting { name, global, choices })
    };
    settings.iter().map(read).collect()
}

/// Pins the settings of one combination, the last varying fastest, and gives them by name.
fn pin_combination(m: &mut Machine, settings: &[Setting], combination: usize) -> Entries {
    let (mut row, mut rest) = (Entries::default(), combination);
    for Setting { name, global, choices } in settings.iter().rev() {
        let choice = &choices[rest % choices.len()];
        rest /= choices.len();
        m.world[*global] = Global { value: Some(choice.clone()), pinned: true };
        row.insert(Value::clone(name), label(choice));
    }
    row.reverse();
    row
}

/// How a setting stands in its row. A quote would roll again whenever the row was read.
fn label(choice: &Value) -> Value {
    let Value::Quote(quote) = choice else { return choice.clone() };
    let source = quote.text.strip_prefix("quote(").and_then(|rest| rest.strip_suffix(')'));
    Value::Text(source.map_or_else(|| quote.text.clone(), crate::value::Text::within_limit))
}

fn finish_row(mut row: Entries, result: Value, span: Span) -> Result<Value> {
    let settings = row.len();
    let columns = match result {
        Value::Dict(dict)
            if dict.distribution().is_none() && dict.keys().all(|key| key.as_str().is_some()) =>
        {
            dict.into_entries()
        }
        result => [(Value::text("result")?, result)].into_iter().collect(),
    };
    for (name, value) in columns {
        if *row.entry(name.clone()).or_insert_with(|| value.clone()) != value {
            return Err(Diagnostic::error(format!(
                "a setting and a result are both called {}",
                name.brief()
            ))
            .at(span)
            .hint("they share one row, so rename one of them"));
        }
    }
    Ok(Value::Dict(Dict::new(row)?.with_settings(settings)))
}

fn warn_of_stale_globals(m: &mut Machine, call: &StudyCall, settings: &[Setting]) {
    let pinned: Vec<GlobalId> = settings.iter().map(|setting| setting.global).collect();
    let stale = pins::stale_reads(m.source(call.body, call.locals), &pinned);
    if !stale.is_empty() && m.reported.insert(call.span) {
        stale.iter().for_each(|warning| m.report(warning));
    }
}
