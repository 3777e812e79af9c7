//! `best` agrees with trying every strategy, on small random games.

use gelt::Interpreter;

use super::model::{Game, Random, Rule};

const CLOSE: f64 = 1e-10;

struct Plan {
    value: f64,
    gap: f64,
    rule: Rule,
    is_proven: bool,
}

/// The plan, whose value must be the true worth of its strategy, or else the error.
fn plan(game: &Game) -> Result<Plan, String> {
    let mut gelt = Interpreter::with_seed(1);
    gelt.eval(&game.script()).unwrap();
    gelt.eval("plan set best(game)").map_err(|error| error.message().to_owned())?;
    let is_proven = !gelt.take_warnings().concat().contains("not proven");
    let mut number = |code: &str| gelt.eval(code).unwrap().as_f64().unwrap();
    let share = |view| {
        format!(
            "sum(map(plan.strategy, row -> (row.view = {view}) * row.choice * get(row, \"chance\", 1)))"
        )
    };
    let rule: Rule = (0..game.view_count()).map(|view| number(&share(view))).collect();
    let (value, gap) = (number("plan.value[0]"), number("plan.gap"));
    let worth = game.worth(&rule);
    assert!(
        worth.is_some_and(|it| (it - value).abs() < CLOSE),
        "{value}, {worth:?}\n{}",
        game.script()
    );
    Ok(Plan { value, gap, rule, is_proven })
}

/// The most that `seat` can get against `rule`, by a strategy that ends the game.
fn best_reply(game: &Game, rule: &Rule, seat: usize) -> Option<f64> {
    let worths = game.deviations(rule, seat).filter_map(|rule| game.worth(&rule));
    worths.map(|worth| if seat == 0 { worth } else { -worth }).reduce(f64::max)
}

fn gap(game: &Game, plan: &Plan) -> f64 {
    let [first, second] = [0, 1].map(|seat| best_reply(game, &plan.rule, seat).unwrap_or(f64::MIN));
    (first - plan.value).max(second + plan.value)
}

#[test]
fn one_player_who_sees_everything_gets_the_most_that_any_strategy_does() {
    let (mut solved, mut refused) = (0, 0);
    for seed in 0..250 {
        let game = Game::graph(&mut Random(seed), 1, None, true);
        let (any, context) = (vec![0.0; game.view_count()], game.script());
        match (plan(&game), best_reply(&game, &any, 0)) {
            (Ok(plan), Some(most)) => {
                assert!((plan.value - most).abs() < CLOSE && plan.gap == 0.0, "{context}");
                solved += 1;
            }
            (Err(error), Some(_)) => {
                assert!(error.contains("without bound"), "{error}\n{context}");
                assert!(game.deviations(&any, 0).any(|rule| game.grows(&rule)), "{context}");
                refused += 1;
            }
            (answer, None) => assert!(answer.is_err(), "{context}"),
        }
    }
    assert!(solved > 150 && refused > 5, "{solved} solved, {refused} refused");
}

#[test]
fn neither_of_two_players_who_see_everything_can_do_better() {
    let mut solved = 0;
    for seed in 0..300 {
        let game = Game::graph(&mut Random(seed), 2, None, seed % 5 > 0);
        match plan(&game) {
            Ok(plan) => {
                assert!(gap(&game, &plan) < CLOSE && plan.gap == 0.0, "{}", game.script());
                solved += 1;
            }
            Err(error) => {
                let is_endless = ["stall", "no strategy ends", "without bound"]
                    .iter()
                    .any(|it| error.contains(it));
                assert!(seed % 5 > 0 && is_endless, "{error}\n{}", game.script());
            }
        }
    }
    assert!(solved > 180, "{solved} solved");
}

#[test]
fn a_view_that_forgets_has_a_true_gap_and_no_better_neighbour() {
    let (mut proven, mut unproven) = (0, 0);
    for seed in 0..200 {
        let game = Game::graph(&mut Random(seed), 1, Some(3), seed % 25 == 0);
        let context = game.script();
        let Ok(plan) = plan(&game) else {
            assert!(seed % 25 == 0, "{context}");
            continue;
        };
        assert!(gap(&game, &plan) < plan.gap + CLOSE, "{context}");
        assert_eq!(plan.is_proven, plan.gap == 0.0, "{context}");
        for view in 0..plan.rule.len() {
            let mut rule = plan.rule.clone();
            rule[view] = 1.0 - rule[view];
            assert!(game.worth(&rule).is_none_or(|it| it < plan.value + CLOSE), "{context}");
        }
        *(if plan.is_proven { &mut proven } else { &mut unproven }) += 1;
    }
    assert!(proven > 50 && unproven > 20, "{proven} proven, {unproven} not");
}

#[test]
fn a_view_that_remembers_gets_the_most_that_any_rule_does() {
    for seed in 0..60 {
        let game = Game::remembering(&mut Random(seed), &[0, 0]);
        let plan = plan(&game).unwrap();
        assert!(gap(&game, &plan).abs() < CLOSE && plan.gap == 0.0, "{}", game.script());
    }
}

#[test]
fn a_best_reply_confirms_the_gap_of_an_equilibrium() {
    let mut mixed = 0;
    for seed in 0..16 {
        let game = Game::remembering(&mut Random(seed), &[0, 1, 0]);
        let plan = plan(&game).unwrap();
        assert!(
            (gap(&game, &plan) - plan.gap).abs() < CLOSE && plan.gap < 1e-4,
            "{}",
            game.script()
        );
        mixed += usize::from(plan.rule.iter().any(|share| share.fract() != 0.0));
    }
    assert!(mixed > 3, "only {mixed} mix");
}
