/** Tells card numbers from barcodes, IMEIs and order numbers, of which one in ten passes the Luhn check too. */

const DIGIT_RUN = /(?<!\d)[2-68](?:[ .\-\u00a0]?\d){12,18}(?!\d)/g;
/** Visa, Mastercard, Mir, JCB, Discover, UnionPay, Maestro and RuPay at 16 digits, American Express at 15. */
const USUAL = /^(?:(?=\d{16}$)(?:[456]|2[2-7]|35|8[12])|(?=\d{15}$)3[47]|(?=\d{19}$)62)/;
/** Diners Club and 19-digit cards have the length of a GTIN-14 or a parcel's number, but not their grouping. */
const USUAL_WHEN_GROUPED = /^(?:3[0689]\d\d\D\d{6}\D\d{4}|[456]\d{3}(?:\D\d{4}){3}\D\d{3})$/;
const CARD_GROUPING = /^(?:\d+|\d{4}(?:\D\d{4,6})+(?:\D\d{1,3})?)$/;

const labelled = (names: string): RegExp =>
  new RegExp(
    `(?:${names})(?:[\\s_-]*(?:numbers?|num|no|nr|nummer|id|code|is|\\d\\d?\\b))*[\\s.:#=№°“"'-]*$`,
    "i",
  );
const CARD_LABEL = labelled("card|visa|amex|diners|maestro|\\bpan|\\bcc|karten?|carte|tarjeta|cartão|卡号");
const OTHER_LABEL = labelled(
  "\\b(?:order|ord|invoice|inv|tracking|shipment|parcel|consignment|waybill|awb|barcode|ean|gtin|upc|isbn|imei" +
    "|iccid|sku|serial|ref|reference|ticket|transaction|booking|bestell(?:ung)?|sendungs?|rechnungs?|auftrags?" +
    "|commande|suivi|facture|pedido|seguimiento|factura)|订单号?|运单号?",
);
/** The groups that come before it in an IBAN, or in a US Postal Service number. */
const LONGER_NUMBER = /\b(?:[A-Z]{2}\d\d|9[1-5]\d\d)(?: [A-Z\d]{4})* $/;
const LABEL_LENGTH = 40;

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = Number(digits[digits.length - 1 - at]) * (at % 2 ? 2 : 1);
    sum += digit > 9 ? digit - 9 : digit;
  }
  return sum % 10 === 0;
}

export const namesOtherNumber = (label: string): boolean => OTHER_LABEL.test(label.slice(-LABEL_LENGTH));

/** `before` is its label, or the text that leads up to it. */
export function isCardNumber(text: string, before = ""): boolean {
  const digits = text.replace(/[\s.-]/g, "");
  if (!/^[2-68]\d{12,18}$/.test(digits) || !passesLuhn(digits)) return false;
  if (CARD_LABEL.test(before.slice(-LABEL_LENGTH))) return true;
  if (namesOtherNumber(before) || LONGER_NUMBER.test(before)) return false;
  const spelt = text.trim();
  return (USUAL.test(digits) && CARD_GROUPING.test(spelt)) || USUAL_WHEN_GROUPED.test(spelt);
}

/** Where each begins and ends. A run of digit groups may have a date or an amount on either side. */
export function cardNumbersIn(text: string): [number, number][] {
  const spans: [number, number][] = [];
  DIGIT_RUN.lastIndex = 0;
  for (let found = DIGIT_RUN.exec(text); found; found = DIGIT_RUN.exec(text)) {
    const before = text.slice(Math.max(0, found.index - LABEL_LENGTH), found.index);
    let run = found[0];
    while (run && !isCardNumber(run, before)) run = run.replace(/\D?\d+$/, "");
    DIGIT_RUN.lastIndex = found.index + 1;
    if (run) spans.push([found.index, found.index + run.length]);
  }
  return spans;
}
