/** What secrets are called. Fields, page text, goals and saved details are all judged by these lists. */

const any = (...sources: string[]): string => `(?:${sources.join("|")})`;

/** A word that means a secret wherever it stands. */
export const PASSWORD = any(
  "pass ?(?:word|wd|code|phrase)|passwort|kennwort|mot de passe|contraseña|wachtwoord|lösenord|adgangskode",
  "salasana|hasło|heslo|jelszó|şifre|пароль|密码|密碼|口令|パスワード|暗証番?号?|비밀번호|كلمة (?:المرور|السر)|סיסמה|पासवर्ड",
  "\\b(?:pa?s?swo?r?d|pwd?|mdp|senha|parola|psk|mnemonic|geheimzahl)\\b|(?:seed|recovery|secret) phrase",
  "(?:secret|security) answer",
);

/** A short code, mostly of digits. */
export const CODE = any(
  "验证码|驗證碼|認証コード|確認コード|인증 ?번호|код подтверждения|\\b(?:[th]?otp|cv[vcn]2?|csc)\\b|\\bpin\\b(?! ?code)",
  "one[ -]?time (?:code|pin)|(?:\\b2 ?fa|\\bmfa|two[ -]?factor) (?:code|token)",
  "(?:verification|security|authentication|authenticator|auth|sms|recovery|backup|login|sign[ -]?in|digit) code",
  "(?:access|reset|unlock|activation|pairing) code",
  "(?:bestätigungs|sicherheits|einmal|verifizierungs|wiederherstellungs)code|prüfnummer|cryptogramme",
  "code de (?:vérification|sécurité|secours)|código de (?:verifica|segur|recupera)\\S*",
);

/** A key that opens something. A project's, a sort's or a public key does not. */
export const KEY = any(
  `\\b${any(
    "api|secret|private|access|pre[ -]?shared|shared|network|wi[ -]?fi|wireless|wlan|wpa ?\\d?|wep|security",
    "(?:en|de)cryption|signing|master|recovery|licen[cs]e|product|activation|auth|authentication|hmac",
    "app|application|client|consumer|account|admin|server|service|subscription|integration|stream|setup|webhook",
  )}[ _-]?key\\b`,
  "(?:api|netzwerk|wlan|wpa2?|lizenz|sicherheits|zugangs|zugriffs|geheim|private[rn]?|geheime[rn]?)[ -]?schlüssel",
  "clé (?:d.)?(?:api|secrète|privée|wi[ -]?fi|wpa|accès|de (?:sécurité|licence|chiffrement))",
  "(?:clave|chave) (?:de |da )?(?:api|secreta|privada|acces?so|acesso|red|rede|wi[ -]?fi|seguridad|licencia)\\b",
  "密钥|密鑰|秘密鍵|api ?キー|\\b(?:secret|token)\\b",
);

const CARD = any(
  "卡号|カード番号|номер карты|\\bccn\\b|(?:card|\\bcc) ?(?:number|num\\b|no\\b)|(?:credit|debit) card$|kartennummer",
  "numéro de (?:la )?carte|número d[eo] (?:la )?(?:tarjeta|cartão)",
);

// A key's name ends the label: "Token name" and "Access key ID" are ordinary fields.
const SECRET_LABEL = new RegExp(
  any(
    PASSWORD,
    CODE,
    CARD,
    `${KEY}(?: value| \\d)?$`,
    "^(?:user |new |old )?pass(?: \\d)?$|(?:\\b2 ?fa|\\bmfa|two factor)$",
  ),
);
// "Password hint" and "Email for the reset of your password" are about a secret without being one.
const ABOUT_A_SECRET = /\b(hint|search|filter|length|policy|user ?name|e ?mail( address)? (for|to))\b/;

/** What stands before "code" where it is no secret. */
export const ORDINARY_CODE =
  /promo|discount|coupon|voucher|gift|referral|invit|offer|post|zip|\bpin\b|area|country|product|item|tracking|sort|bank|tax|rabatt|gutschein|réduction|descuento/i;

/** Lower-case words, also from a `name` such as `user[apiKey2]`. */
export function wordsOfLabel(label: string): string {
  return label
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/([a-z])(\d)/gi, "$1 $2")
    .toLowerCase()
    .replace(/[\s_\-[\].:：*()]+/g, " ")
    .trim();
}

/** Whether what stands under this label is a secret. */
export function namesSecret(label: string): boolean {
  const words = wordsOfLabel(label);
  const withoutAside = wordsOfLabel(label.replace(/\(.*/, ""));
  return (SECRET_LABEL.test(words) || SECRET_LABEL.test(withoutAside)) && !ABOUT_A_SECRET.test(words);
}
