//! The numbers that options take.

use std::time::Duration;

use crate::eval::Shard;

const MEBIBYTE: f64 = (1 << 20) as f64;

pub fn seed(text: &str) -> Result<u64, String> {
    text.parse().map_err(|_| format!("a seed is a whole number from 0 to {}", u64::MAX))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.strip_suffix('s').unwrap_or(text).parse::<f64>() {
        Ok(seconds) if seconds > 0.0 => {
            Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
        }
        _ => Err("write a number of seconds above 0, such as 10 or 0.5"),
    }
}

/// A number of bytes, or of `K`, `M`, `G` or `T` of them: each is 1024 times the last.
pub fn bytes(text: &str) -> Result<usize, &'static str> {
    const ADVICE: &str = "write a size of at least 1M, such as 500M or 4G";
    let text = text.to_ascii_lowercase();
    let text = text.strip_suffix("ib").or(text.strip_suffix('b')).unwrap_or(&text);
    let units = (1..).zip(['k', 'm', 'g', 't']);
    let mut readings = units.filter_map(|(power, unit)| Some((text.strip_suffix(unit)?, power)));
    let (number, power) = readings.next().unwrap_or((text, 0));
    let bytes = number.trim().parse::<f64>().map_err(|_| ADVICE)? * 1024_f64.powi(power);
    if bytes >= MEBIBYTE { Ok(bytes as usize) } else { Err(ADVICE) }
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
    match numbers {
        Some((number, of)) if (1..=of).contains(&number) => Ok(Shard { number, of }),
        _ => Err("write K/N, with K from 1 to N, as in 2/8".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_in_their_usual_spellings() {
        for spelling in ["1536M", "1.5G", "1.5gb", "1.5 GiB", "1572864k", "1610612736"] {
            assert_eq!(bytes(spelling), Ok(1536 << 20), "{spelling}");
        }
        for mistake in ["", "M", "500", "-1G", "0", "nan", "4X", "1,5G"] {
            assert!(bytes(mistake).is_err(), "{mistake}");
        }
    }

    #[test]
    fn a_timeout_is_any_time_above_zero() {
        assert_eq!(seconds("0.25"), Ok(Duration::from_millis(250)));
        assert_eq!(seconds("3s"), Ok(Duration::from_secs(3)));
        assert_eq!(seconds("1e300"), Ok(Duration::MAX));
        for mistake in ["0", "-1", "nan", "5m", ""] {
            assert!(seconds(mistake).is_err(), "{mistake}");
        }
    }
}
