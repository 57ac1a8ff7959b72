//! Moments, as they are stored and as people write them.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) const DAY: i64 = 86_400_000;

/// Milliseconds since 1970. A day, and a time with no offset, are the user's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub(crate) i64);

impl Time {
    pub fn now() -> Self {
        Self(Timestamp::now().as_millisecond())
    }

    /// `2031-05-08`.
    pub fn day(self) -> String {
        self.date().to_string()
    }

    pub(crate) fn date(self) -> Date {
        TimeZone::system().to_datetime(self.timestamp()).date()
    }

    fn timestamp(self) -> Timestamp {
        Timestamp::from_millisecond(self.0).unwrap_or_default()
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = if self.0 % 1000 == 0 { 0 } else { 3 };
        write!(formatter, "{:.digits$}", self.timestamp())
    }
}

impl FromStr for Time {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        Self::read(written, &TimeZone::system())
    }
}

impl Time {
    /// `zone` is that of a time that names none.
    fn read(written: &str, zone: &TimeZone) -> Result<Self, String> {
        let mut text = written.trim().to_ascii_uppercase().replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
        if text.as_bytes().get(4) == Some(&b'/') {
            text = text.replacen('/', "-", 2);
        }
        // A year and month, or a date with a zone and no time.
        match text.as_bytes() {
            [_, _, _, _, b'-', _, _] => text.push_str("-01"),
            [_, _, _, _, b'-', _, _, b'-', _, _, b'Z'] => text.replace_range(10.., "T00:00Z"),
            _ => {}
        }
        let in_zone = || zone.to_timestamp(text.parse::<DateTime>().ok()?).ok();
        match text.parse::<Timestamp>().ok().or_else(in_zone) {
            Some(timestamp) => Ok(Self(timestamp.as_millisecond())),
            None => Err(format!("{written:?} is not a date like 2031-05-08 or 2031-05-08T13:56:00Z")),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        // A file means the same on every machine that reads it.
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        Self::read(&text, &TimeZone::UTC).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_are_read() {
        let read = |text: &str| Time::read(text, &TimeZone::UTC).map(|time| time.to_string());
        for text in [
            "2031-05-08T13:56:00Z",
            "2031-05-08t13:56z",
            " 2031-05-08 13:56:00 ",
            "2031-05-08T15:56:00.000+02:00",
            "2031-05-08 08:56:00 -0500",
            "2031-05-08 13:56:00 UTC",
            "2031/05/08 13:56",
            "20310508T135600Z",
        ] {
            assert_eq!(read(text).as_deref(), Ok("2031-05-08T13:56:00Z"), "{text}");
        }
        for text in ["2031-05-01", "2031-05-01Z", "2031-05", "20310501"] {
            assert_eq!(read(text).as_deref(), Ok("2031-05-01T00:00:00Z"), "{text}");
        }
        assert_eq!(read("2031-05-08T13:56:00,25Z").unwrap(), "2031-05-08T13:56:00.250Z");
        for text in ["01/02/2031", "2031-02-30", "", "soon", "éééé-éé"] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
