//! Counts as people type them: `50000`, `50_000`, `50k`, `2M`, `1e6`.

use crate::{Error, Result};

/// Reads a whole number, with `_` between digits, an exponent, or one of the suffixes `k`, `M`, `G` and `B`.
pub fn parse_count(text: &str) -> Result<u64> {
    exact(text.trim()).ok_or_else(|| {
        Error::bad_input(format!(
            "{text:?} is not a whole number that can be counted; write 50000, 50_000, 50k, 2M or 1e6"
        ))
    })
}

/// Reads a number such as `0.25`, or a percentage such as `25%`, which gives the same value.
pub fn parse_number(text: &str) -> Result<f64> {
    let (digits, whole) = text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    let number = digits.trim().parse().ok().filter(|number: &f64| number.abs() < 1e12);
    Ok(number.ok_or_else(|| Error::bad_input(format!("{text:?} is not a number or a percentage")))? / whole)
}

/// Parses a count in integer arithmetic, so that `1.1k` is exactly 1100.
fn exact(text: &str) -> Option<u64> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let suffix = [('k', 3), ('m', 6), ('g', 9), ('b', 9)]
        .into_iter()
        .find_map(|(letter, zeros)| Some((text.strip_suffix(letter)?, zeros)));
    let (number, zeros): (&str, u32) = match (suffix, text.split_once('e')) {
        (Some(scaled), _) => scaled,
        (None, Some((number, exponent))) => (number, exponent.parse().ok()?),
        (None, None) => (&text, 0),
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    // `50.000` is fifty thousand in much of the world, so a point needs a suffix or an exponent.
    if zeros == 0 && fraction.len() > 1 {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let digits =
        Some(format!("{whole}{fraction}")).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
    digits.parse::<u64>().ok()?.checked_mul(10_u64.checked_pow(zeros.checked_sub(fraction.len().try_into().ok()?)?)?)
}

#[cfg(test)]
mod tests {
    use super::parse_count;

    #[test]
    fn reads_every_spelling_exactly() {
        let good = [("50000", 50_000), ("50_000", 50_000), ("50k", 50_000), ("2M", 2_000_000), ("1e6", 1_000_000)];
        for (text, count) in
            good.into_iter().chain([("1.1k", 1100), ("2.5E3", 2500), ("1e+3", 1000), ("0", 0), ("7.0", 7)])
        {
            assert_eq!(parse_count(text).unwrap(), count, "{text}");
        }
        for text in
            ["", "k", "-5", "1.5", "50.000", "1e-3", "1e30", "nan", "inf", "1,000", "1.0001k", "1e4294967295", "é"]
        {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
