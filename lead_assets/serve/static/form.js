// The form is a client of the API. Users' text only ever becomes text nodes.

const $ = (selector) => document.querySelector(selector);
const NOT_SCORED = {
  converted: "This lead has already converted.",
  disqualified: "Sales has disqualified this lead.",
  already_contact: "This person is a contact, and never was a lead.",
  excluded_domain: "Their domain is on your list of staff and competitors.",
  suppressed: "This person is on your suppression list.",
  control: "This lead is in an experiment's control group. Work it as usual.",
};
const STANDING = { prospect: "a prospect", open_deal: "a deal is open", customer: "a customer" };

let model;
let latest = 0; // A slow answer must not replace that to a later question.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
const text = (className, words) => element("p", { className }, words);
const options = (values) => values.map((value) => new Option(value, value));

async function call(path, body) {
  const turn = ++latest;
  const headers = { "Content-Type": "application/json" };
  if ($("#token").value) headers.Authorization = `Bearer ${encodeToken($("#token").value)}`;
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, request).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (turn !== latest) return null;
  clearMistakes();
  $("#unlock").hidden = response?.status !== 401;
  if (response?.ok) return answer;
  if (response?.status === 401) {
    if ($("#token").value) warn("That is not the server's token.");
  } else if (answer?.problems) answer.problems.forEach(showMistake);
  else warn(response ? `The server answered ${response.status}.` : "The server does not answer.");
  return null;
}

// A header cannot carry other characters, and no token has them.
const encodeToken = (token) => token.trim().replace(/[^!-~]/g, "?");
const orgPath = () => `orgs/${encodeURIComponent($("#org").value)}`;

function warn(message) {
  Object.assign($("#trouble"), { textContent: message, hidden: false });
}

function showMistake({ field, message }) {
  const control = [...$("#lead").elements].find((each) => each.name === field);
  if (!control) return warn(message);
  control.setAttribute("aria-invalid", "true");
  control.after(element("span", { className: "mistake", role: "alert" }, message));
  control.focus();
}

function clearMistakes() {
  $("#trouble").hidden = true;
  document.querySelectorAll(".mistake").forEach((each) => each.remove());
  document.querySelectorAll("[aria-invalid]").forEach((each) => each.removeAttribute("aria-invalid"));
}

function clearAnswer() {
  $("#answer").replaceChildren(text("hint", "The score and its reasons appear here."));
}

async function start() {
  const orgs = await call("orgs");
  if (!orgs) return;
  if (!orgs.length) return warn("No org has scores yet. Run `lead-assets run`, and reload.");
  $("#org").replaceChildren(...options(orgs));
  $("#org-choice").hidden = false;
  const wanted = new URLSearchParams(location.search).get("org");
  if (orgs.includes(wanted)) $("#org").value = wanted;
  await showOrg();
}

async function showOrg() {
  $("main").hidden = true;
  $("#about").textContent = "";
  const described = await call(orgPath());
  if (!described) return;
  model = described;
  history.replaceState(null, "", `?org=${encodeURIComponent(model.org)}`);
  const lastDay = new Date(new Date(model.as_of) - 1).toLocaleDateString("en-GB", {
    dateStyle: "long",
    timeZone: "UTC",
  });
  const basis = model.horizon_days ? `data up to ${lastDay}` : `the run of ${model.month}`;
  $("#about").textContent = `From ${basis}. Nothing that you enter is stored.`;
  const isFlag = (input) => input.kind === "flag";
  $("#inputs").replaceChildren(...model.inputs.filter((each) => !isFlag(each)).map(field));
  $("#flags").replaceChildren(...model.inputs.filter(isFlag).map(checkbox));
  $("#assets").replaceChildren(...options(model.assets));
  $("#history").hidden = !model.activity_types.length;
  $("#lead").reset();
  $("main").hidden = false;
}

function field({ name, label, kind, choices }, position) {
  const type = kind === "date" ? "date" : "text"; // A number may be typed as `51-200` or `$5M`.
  const input = element("input", { name: `fields.${name}`, type });
  if (!choices.length) return element("label", {}, label, input);
  const list = element("datalist", { id: `choices-${position}` }, ...options(choices));
  input.setAttribute("list", list.id);
  input.placeholder = "Choose or type";
  return element("div", {}, element("label", {}, label, input), list);
}

function checkbox({ name, label }) {
  const box = element("input", { name: `fields.${name}`, type: "checkbox", value: "yes" });
  return element("label", {}, box, label);
}

function addActivity() {
  const row = $("#activity").content.firstElementChild.cloneNode(true);
  row.querySelector("select").append(...options(model.activity_types));
  row.querySelector("button").onclick = () => row.remove();
  $("#activities").append(row);
  row.querySelector("select").focus();
}

function readLead() {
  const activities = [...$("#activities").children].map((row, position) => {
    const controls = [...row.querySelectorAll("[data-key]")];
    controls.forEach((each) => (each.name = `activities.${position}.${each.dataset.key}`));
    return Object.fromEntries(controls.map((each) => [each.dataset.key, each.value]));
  });
  const entered = new FormData($("#lead"));
  const fields = model.inputs.map(({ name }) => [name, entered.get(`fields.${name}`)]);
  return { lead_id: entered.get("lead_id"), fields: Object.fromEntries(fields), activities };
}

function percent(share) {
  if (share < 0.001) return "<0.1%";
  if (share > 0.99) return ">99%";
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

function headline({ status, probability, score, horizon_days: days }) {
  if (status !== "scored") return [element("h2", {}, "Not scored"), text("", NOT_SCORED[status])];
  if (probability === null) {
    const why = "out of 100. There are too few conversions yet to give a chance.";
    return [text("figure", score), text("", why)];
  }
  const within = days ? ` within ${days} day${days === 1 ? "" : "s"}` : "";
  return [text("figure", percent(probability)), text("", `chance to convert${within}`)];
}

function bar([label, value]) {
  const filled = element("progress", { max: 100, value, ariaLabel: label });
  return element("div", { className: "bar" }, label, filled, element("b", {}, value));
}

function describeAccount({ company, colleagues, account_status: status }) {
  const others = `${colleagues || "no"} other contact${colleagues === 1 ? "" : "s"}`;
  return `${company ?? "Their account"}: ${STANDING[status]}, with ${others}`;
}

function showAnswer(answer) {
  const { score, fit_score: fit, engagement_score: engagement, account, reasons } = answer;
  // One half alone would only repeat the score.
  const halves = fit === null || engagement === null ? {} : { Fit: fit, Engagement: engagement };
  const scores = Object.entries(score === null ? {} : { Score: score, ...halves });
  const part = (title, content) => [element("h2", {}, title), content];
  const why = element("ul", {}, ...reasons.map((reason) => element("li", {}, reason)));
  const isWorthSaying = account && (account.company || account.colleagues);
  $("#answer").replaceChildren(
    ...headline(answer),
    ...scores.map(bar),
    ...(reasons.length ? part("Why", why) : []),
    ...(answer.best_channel ? part("Best channel", text("", answer.best_channel)) : []),
    ...(isWorthSaying ? part("Account", text("", describeAccount(account))) : []),
    ...(answer.known ? part("Already in your CRM", text("", "Their record and history count.")) : []),
    ...answer.notes.map((note) => text("caution", note)),
  );
  $("#answer").scrollIntoView({ block: "nearest" });
}

$("#lead").onsubmit = async (event) => {
  event.preventDefault();
  const answer = await call(`${orgPath()}/score`, readLead());
  answer ? showAnswer(answer) : clearAnswer();
};
$("#lead").onreset = () => {
  $("#activities").replaceChildren();
  clearMistakes();
  clearAnswer();
};
$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  start();
};
$("#org").onchange = showOrg;
$("#add").onclick = addActivity;
start();
