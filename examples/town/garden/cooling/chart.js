const ROOM = 20;
const DRINKABLE = 60;
const CUPS = [
  { name: "Porcelain cup", k: 0.1, colour: "#a8481a" },
  { name: "Clay cup", k: 0.06, colour: "#4a6b35" },
  { name: "Office mug", k: 0.03, colour: "#2f5d8a" },
];
const x = (minutes) => 48 + minutes * 18.5;
const y = (degrees) => 270 - (degrees - ROOM) * 3.2;
const element = (id) => document.getElementById(id);

function draw() {
  const poured = Number(element("poured").value);
  let chart = "";
  let waits = "";
  for (const degrees of [20, 40, 60, 80, 100]) {
    const style = degrees === DRINKABLE ? 'stroke="#33291f" stroke-dasharray="4"' : 'stroke="#e6dcc8"';
    chart += `<path d="M${x(0)} ${y(degrees)}H${x(30)}" ${style}/>
      <text x="42" y="${y(degrees) + 4}" text-anchor="end">${degrees}°</text>`;
  }
  for (const minutes of [0, 10, 20, 30]) {
    chart += `<text x="${x(minutes)}" y="292" text-anchor="middle">${minutes} min</text>`;
  }
  for (const { name, k, colour } of CUPS) {
    const points = Array.from({ length: 31 }, (_, t) => [x(t), y(ROOM + (poured - ROOM) * Math.exp(-k * t))]);
    const wait = Math.log((poured - ROOM) / (DRINKABLE - ROOM)) / k;
    chart += `<polyline points="${points}" fill="none" stroke="${colour}" stroke-width="2.5"/>
      <circle cx="${x(wait)}" cy="${y(DRINKABLE)}" r="5" fill="${colour}"/>`;
    waits += `<li style="color:${colour}">${name}: ${wait.toFixed(1)} min</li>`;
  }
  element("chart").innerHTML = chart;
  element("waits").innerHTML = waits;
  element("degrees").value = `${poured} °C`;
}

element("poured").addEventListener("input", draw);
draw();
