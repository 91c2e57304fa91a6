// Requests to the lexweave that serves this page.

async function ask(path, options) {
  const headers = { "X-Lexweave-Token": location.hash.slice(1) };
  const response = await fetch(path, { headers, ...options }).catch(() => {
    throw new Error("lexweave review is no longer running; start it again and open its new address");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (name, values = {}) => ask(`${name}?${new URLSearchParams(values)}`);

export const post = (name, values = {}) => ask(name, { method: "POST", body: JSON.stringify(values) });
