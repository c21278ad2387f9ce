/** Keeps goals that may hold a secret out of storage. A goal forgotten by mistake costs little. */

import { redactText } from "../shared/redact";

const SECRET_WORDS = new RegExp(
  [
    "pass(w|phrase|code|\\b)|\\bpa?s?swo?r?d|\\bpwd?\\b|\\bpin\\b|secret|token|credential|api.?key|\\bcv[vc]\\b",
    "\\b(otp|2fa|mfa)\\b|(one.?time|verification|security|recovery|access|auth\\w*|sms).?code|code (is )?\\d{4}",
    "\\b(log|sign)[ -]?(me )?(in|on|into|up)\\b.+|authenticate|unlock",
    "kennwort|geheim|anmelden|melde.+\\ban\\b|einlogg|contrase[ñn]a|\\bclave\\b|inici\\w+ sesi|mot de passe|\\bmdp\\b",
    "connect\\w*[ -](moi|toi|vous)|senha|wachtwoord|has[łl]o|l[öø]senord|salasana|şifre|parol|парол",
    "密码|密碼|口令|验证码|登录|パスワード|暗証|ログイン|비밀번호|로그인|كلمة (المرور|السر)|पासवर्ड",
  ].join("|"),
  "i",
);

export function mayHoldSecret(goal: string): boolean {
  return SECRET_WORDS.test(goal) || redactText(goal, null) !== goal;
}
