// Numbers and dates, as the person writes them.

/** @type {string | undefined} */
let language;

/** @param {(string | undefined)[]} wishes The first that the browser knows counts. */
function chooseLanguage(...wishes) {
  language = wishes.find((tag) => {
    try {
      return tag && Intl.NumberFormat.supportedLocalesOf(tag).length > 0;
    } catch {
      return false; // it is no language tag
    }
  });
}

/** Making a format takes far longer than using one. @type {Map<string, Intl.NumberFormat>} */
const numberFormats = new Map();

/**
 * @param {number} value
 * @param {Intl.NumberFormatOptions} [options]
 */
function formatNumber(value, options) {
  const key = JSON.stringify([language, options]);
  const format = numberFormats.get(key) ?? new Intl.NumberFormat(language, options);
  numberFormats.set(key, format);
  return format.format(value + 0).replace("-", "−"); // adding 0 turns -0 into 0
}

/**
 * @param {number} decimals
 * @returns {Intl.NumberFormatOptions}
 */
function fixed(decimals) {
  return { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
}

/** @type {Map<string, number>} */
const knownDecimals = new Map();

/** @param {string} [currency] */
function currencyDecimals(currency = "") {
  if (/^[A-Z]{3}$/.test(currency) && !knownDecimals.has(currency)) {
    const { maximumFractionDigits } = new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions();
    knownDecimals.set(currency, maximumFractionDigits ?? 2);
  }
  return knownDecimals.get(currency) ?? 2;
}

/**
 * The gateway has already put dates in the person's time zone, so they are read and written as UTC.
 * @param {Intl.DateTimeFormatOptions} options
 */
function dateFormat(options) {
  return new Intl.DateTimeFormat(language, { timeZone: "UTC", calendar: "gregory", ...options });
}

/**
 * @param {string} from A day, or a time in ISO 8601.
 * @param {string} [to] The other end of a range.
 */
function formatDate(from, to = from) {
  const timed = from.length > "2026-07-14".length;
  const [start, end] = [from, to].map((text) =>
    Date.parse(timed ? `${text.slice(0, "2026-07-14T09:30".length)}Z` : text));
  if (Number.isNaN(start + end)) return from;
  return dateFormat({ dateStyle: "medium", timeStyle: timed ? "short" : undefined }).formatRange(start, end);
}

/** @param {string} name Such as amount_total. It stands in where the host has dropped the labels. */
function labelFromName(name) {
  const words = name.replace(/_ids?$/, "").replace(/[_:]+/g, " ").trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * Looks up a key that may come from Odoo, and so may be "constructor".
 * @template T
 * @param {Record<string, T> | undefined} object
 * @param {string} key
 */
function lookUp(object, key) {
  return object && Object.hasOwn(object, key) ? object[key] : undefined;
}
