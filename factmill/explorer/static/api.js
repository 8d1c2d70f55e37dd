async function request(url, options) {
  const response = await fetch(url, options).catch(() => {
    throw new Error("The explorer does not answer. Is `factmill explore` still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const get = (name, params = {}) => request(`api/${name}?${new URLSearchParams(params)}`);

export function post(name, body) {
  const headers = { "Content-Type": "application/json" };
  return request(`api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
}
