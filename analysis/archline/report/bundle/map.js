/* Built from map-page/ by `npm run build`. */
"use strict";(()=>{function O(t,e){let n=new Map;for(let i of t){let r=e(i);r!==void 0&&!n.get(r)?.push(i)&&n.set(r,[i])}return n}function N(t,e){return t.reduce((n,i)=>n+e(i),0)}function $(t,e){return Array.from(t,i=>({
item:i,value:e(i)})).sort((i,r)=>r.value-i.value).map(({item:i})=>i)}function ae(t,e){let[n,i]=[void 0,1/0];for(let r of t){let o=e(r);o<i&&([n,i]=[r,o])}return n}function D(t,e,n){return Math.max(e,Math.
min(t,n))}function P(t){return String(t).replace(/\B(?=(\d{3})+$)/g,",")}function C(t,e){return`${P(t)} ${e}${t===1?"":"s"}`}function yt(t){return t.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,e=>`\
\\u${e.charCodeAt(0).toString(16).padStart(4,"0")}`)}function se(t){return t.slice(0,t.lastIndexOf("/")+1)}function Dt(t){let e=se(t[0]?.path??"");for(let{path:n}of t)for(;!n.startsWith(e);)e=se(e.slice(
0,-1));return e}function Bn(t){let e=t.split("/");return e.slice(/^(__init__|index|base|main|utils?)\./.test(e.at(-1))?-2:-1).join("/")}var Pt=class{constructor(e){this.data=e;this.files=Er(e);for(let i of this.files)this.paths.set(i.path,i);this.central=e.central.map(i=>this.files[i]),this.central.forEach((i,r)=>i.rank=r+1);for(let[i,
r]of e.special)this.files[i].special=r;this.parts=this.findParts(),this.connect();let n=i=>/^(upward-import|layer-violation|$)/.test(i.wrong);this.term=this.wrong.every(n)?"upward":"forbidden"}data;files;parts;central;wrong=[];term;things=new Map;paths=new Map;file(e){
return this.paths.get(e)}thing(e){let n=e.startsWith("file:")&&this.paths.get(e.slice(5));return n?this.thingOf(n):this.things.get(e)}thingOf(e){let n=`file:${e.path}`;return this.things.has(n)||this.
things.set(n,{id:n,kind:"file",label:Bn(e.path),files:[e],height:e.height}),this.things.get(n)}homeOf(e){return e.part??this.parts.find(n=>n.label===e.subsystem)}testsOf(e){return this.files.filter(n=>!n.
part&&n.subsystem===e.label)}findParts(){let e=O(this.files.keys(),n=>this.data.files.part[n]);return this.data.parts.map((n,i)=>{let r=e.get(i).map(c=>this.files[c]),o=r[0].subsystem,{label:s,level:a}=this.
data.shelves[n],l=`subsystem:${o}${a===null?`
${s}`:""}`;for(;this.things.has(l);)l+=`
`;let u={id:l,kind:"subsystem",label:o,files:r,height:Ye(r)};for(let c of r)c.part=u;return this.things.set(l,u),u})}connect(){let{source:e,target:n}=this.data.imports;for(let i=0;i<e.length;i++){let r=this.
files[e[i]],o=this.files[n[i]],s=o.importers.at(-1);if(s?.source===r)s.rows.push(i);else if(r!==o){let a={source:r,target:o,rows:[i],wrong:void 0};r.imports.push(a),o.importers.push(a)}}for(let[i,r,o]of this.
data.wrong){let s=this.files[i].imports.find(a=>a.target===this.files[r]);s&&this.wrong.push(Object.assign(s,{wrong:o}))}}};function Er({files:t,subsystems:e,groups:n}){return t.path.map((i,r)=>({path:i,
subsystem:e[t.subsystem[r]],group:n[t.group[r]],part:void 0,shelf:t.shelf[r],height:t.height[r],rank:1/0,special:void 0,imports:[],importers:[]}))}function Ye(t){return Float64Array.from(t.map(e=>e.height)).
sort()[t.length>>1]??0}function wt(t){return t.wrong!==void 0}function vt(t,e,n){return{from:t,to:e,edges:n,wrong:N(n,i=>+wt(i))}}function We(t,e){let n=new Set(e.files),i=t.files.flatMap(r=>r.imports.
filter(o=>n.has(o.target)));return vt(t,e,i)}function nt(t,e,n){let i=[];for(let s of t.files)for(let a of e==="out"?s.imports:s.importers)i.push(a);let r=O(i,s=>n(e==="out"?s.target:s.source));r.delete(
t);let o=[...r].map(([s,a])=>e==="out"?vt(t,s,a):vt(s,t,a));return $(o,s=>s.edges.length)}var $r=3;function Ke(t,e){let n=$(t,a=>a.height),i=new Map(n.map((a,l)=>[a,l])),r=n.length,o=new Float64Array(r*r);for(let{from:a,to:l,edges:u,wrong:c}of e){let[h,m]=[i.get(a),i.get(l)];h===void 0||m===
void 0||(o[h*r+m]+=u.length-3*c,o[m*r+h]-=u.length-3*c)}let s=[...n.keys()];for(let a=0;a<$r*r;a++){let[l,u]=[a%r,s.indexOf(a%r)];s.splice(u,1);let c=[0];for(let m of s)c.push(c.at(-1)-o[l*r+m]);let h=c.
reduce((m,f,v)=>f>c[m]?v:m,u);s.splice(h,0,l)}return s.map(a=>n[a])}function Fn(t,e,n){let i=new Map(t.map((c,h)=>[c,h])),o=e.filter(c=>i.has(c.from)&&i.has(c.to)).map(c=>[i.get(c.from),i.get(c.to)].sort(
(h,m)=>h-m)),s=t.map(()=>0);for(let[c,h]of o.sort((m,f)=>m[0]-f[0]))s[h]=Math.max(s[h],s[c]+1);let a=Math.max(...s)+1,l=$(t,c=>-s[i.get(c)]);return[...O(l,c=>Math.floor(s[i.get(c)]*Math.min(1,n/a))).values()]}var Or=3,Ar=7;function Dn(t,e){let{flat:n,shelves:i,parts:r}=t.data,o=t.files.filter(h=>h.part),s=n?Pn(t,o):t.parts,a=O(s.keys(),h=>n?s[h].files[0].shelf:r[h]),l=i.flatMap((h,m)=>{let f=a.get(m)?.map(
v=>s[v]);return f?[{...h,kind:"layer",things:f}]:[]}),u=o.filter(h=>h.special&&!n),c=$(u,h=>h.importers.length).map(h=>t.thingOf(h));return qn(void 0,[...Vt(l,s,e),...Vt([{label:"Used all over",kind:"\
apart",things:c}],c,le(e,.2))])}function Ue(t,e,n){let i=e.members??Pn(t,e.files),r=e.members?[{label:e.label,kind:"group",things:i}]:Ir(i),o=e.members?[]:t.testsOf(e).map(u=>t.thingOf(u)),[s,a]=Lr(e),
l=(u,c)=>Vt([{label:u,kind:"outside",things:c}],c,le(n,.1));return qn(e,[...l("Subsystems above",s),...Vt(r,i,le(n,e.members?1.5:1)),...l("Subsystems below",a),...Vt([{label:"Its tests",kind:"tests",things:o}],
o,le(n,.06))])}function U(t,e){return e===t.opened?void 0:t.things.get(e.id)??t.owners.get(e.files[0])}function ue(t,e,n){return n.kind==="file"&&(e.kind==="layer"||e.kind==="group")?n.files[0].path.slice(
t.folder.length):n.label}function le(t,e){return{...t,things:Math.round(t.things*e)}}function Pn(t,e){return $(e,i=>i.importers.length+i.imports.length+(i.special||i.imports.some(wt)?100:0)).map(i=>t.
thingOf(i))}function Ir(t){let e=O(t,l=>l.files[0].group),n=$(e.keys(),l=>e.get(l).length).filter(l=>e.get(l).length>2).slice(0,Ar),r=[...O(t,({files:l})=>n.includes(l[0].group)?l[0].group:n.length?"O\
ther files":"Files")].map(([l,u])=>({label:l,kind:"group",things:u})),o=new Map(r.map(l=>[Vn(l,l.things),l])),s=Hn([...o.keys()]),a=[...o.keys()].flatMap(l=>nt(l,"out",u=>s.get(u)));return Ke([...o.keys()],
a).map(l=>o.get(l))}function Lr(t){let e=new Set(t.files),n=a=>e.has(a)?void 0:a.part,i=[...nt(t,"out",n),...nt(t,"in",n)],r=O(i,a=>a.from===t?a.to:a.from),o=[[],[]],s=a=>a.edges.length+5*a.wrong;for(let[
a,l]of $(r,([,u])=>N(u,s))){let u=N(l,m=>(m.from===t?1:-1)*(m.edges.length-3*m.wrong)),c=a.files.filter(m=>!e.has(m)),h={...a,id:`rest:${a.id}`,label:`the rest of ${a.label}`,files:c};o[+(u>0)].push(c.
length<a.files.length?h:a)}return o}function Vt(t,e,n){let i=Math.floor(n.things/t.length/2),r=new Set(t.flatMap(o=>o.things.slice(0,i)));for(let o of e)r.size<n.things&&r.add(o);return t.filter(o=>o.
things.length).map(o=>{let s=O(o.things,l=>r.has(l)||n.pinned.has(l.id)),a=s.get(!1)??[];return a.length<Or?o:{...o,things:[...s.get(!0)??[],Vn(o,a)]}})}function Vn(t,e){let n=e.flatMap(s=>s.files),i=`\
fold:${t.kind}:${t.label}:${t.level??""}`,r=e[0].kind==="file"?"":Dt(n).split("/").slice(1).at(-2),o=r?`${P(e.length)} more in ${r}/`:C(e.length,e[0].kind==="file"?"more file":"more subsystem");return{
id:i,kind:"fold",label:o,files:n,height:Ye(n),members:e}}function Hn(t){let e=new Map;for(let n of t)for(let i of n.files)e.set(i,n);return e}function qn(t,e){let n=(...u)=>e.filter(c=>u.includes(c.kind)).
flatMap(c=>c.things),i=Hn(n("layer","group","outside","tests")),[r,o]=[n("layer","group"),new Set(n("outside"))],s=u=>o.has(i.get(u))?i.get(u):void 0,a=r.flatMap(u=>[...nt(u,"out",c=>c.part?i.get(c):void 0),
...o.size?nt(u,"in",s):[]]);for(let u of e)(u.kind==="layer"||u.kind==="group")&&(u.things=Ke(u.things,a));let l=new Map(e.flatMap(u=>u.things.map(c=>[c.id,c])));return{opened:t,rows:e,things:l,owners:i,
links:a,folder:Dt(r.flatMap(u=>u.files))}}var Cr=16,Nr=8,zr=28,Gn=400,Rr=12;function F(t){return"edges"in t}function Xn({links:t},e){let n=Ze(t.filter(r=>r.wrong)),i=Ze(t.filter(r=>!r.wrong));return e==="wrong"?n.slice(0,Gn):e==="all"||t.length<=
Cr?[...n,...i].slice(0,Gn).reverse():[...Br(i),...n.slice(0,Nr)]}function Yn(t,e){if(F(e)){let[o,s]=[U(t,e.from),U(t,e.to)],a=o&&s&&o!==s?[vt(o,s,e.edges)]:[];return{all:a,drawn:a}}let n=U(t,e);if(!n)
return{all:[],drawn:[]};let i=["in","out"].map(o=>nt(e,o,s=>t.owners.get(s)).map(s=>o==="in"?{...s,to:n}:{...s,from:n}).filter(s=>s.from!==s.to&&s.from.id!==s.to.id)),r=i.flatMap(o=>Ze(o).slice(0,Rr));
return{all:i.flat(),drawn:$(r,o=>-o.wrong)}}function Ze(t){return $(t,e=>e.wrong*1e6+e.edges.length)}function Br(t){let e=o=>N(o.edges,s=>s.target.special?.05:1),n=new Map([...O($(t,e),o=>o.from)].map(
([o,s])=>[o,s.slice(0,2)])),i=({from:o,to:s})=>n.get(o).some(a=>n.get(a.to)?.some(l=>l.to===s)),r=[...n.values()].flat().filter(o=>!i(o));return $(r,e).slice(0,zr)}function g(t,e={},...n){return Un(document.createElement(t),e,n)}function y(t,e={},...n){return Un(document.createElementNS("http://www.w3.org/2000/svg",t),e,n)}function H(t,...e){t.replaceChildren(),
Qe(t,e)}function Un(t,e,n){for(let i in e){let r=e[i];r!==void 0&&(typeof r=="function"?t.addEventListener(i,r):i.startsWith("--")?t.style.setProperty(i,String(r)):t.setAttribute(i,String(r)))}return Qe(
t,n),t}function Qe(t,e){if(Array.isArray(e))for(let n of e)Qe(t,n);else e&&t.append(typeof e=="string"?yt(e):e)}var Wn=document.createElement("canvas").getContext("2d"),Kn="";function At(t,e){return e!==
Kn&&(Wn.font=`${Kn=e} system-ui, sans-serif`),Wn.measureText(yt(t)).width}function mt(t,e,n){let i=[...t],r=t;for(let o=Math.min(i.length,80);o>3&&At(r,e)>n;o--){let s=Math.floor(o*.3);r=`${i.slice(0,
s).join("")}\u2026${i.slice(s-o+1).join("")}`}return r}var Y=12,Fr="600 12.5px",Dr="400 12px",Zn="400 10.5px",jn=34,Ht=16,Pr=44,Qn=24,Jn=12,Je=6,Vr=80;function je(t,e,n){let i=e-2*jn,r=Math.max(...[...t.things.values()].map(l=>l.members?1:l.files.length)),
o={boxes:new Map,lines:[],bands:[],width:e,height:0},s=Math.max(1,Math.floor(n/Vr/t.rows.length)),a=new Map;for(let l of t.rows){let u=new Map(l.things.map(f=>[f,Hr(t,l,f,r,i)])),c=l.kind==="layer"||l.
kind==="group",h=Math.max(s,l.kind==="group"?Math.round(Math.sqrt(u.size)*.8):1),m=(c?Fn(l.things,t.links,h):[l.things]).flatMap(f=>qr(f.map(v=>u.get(v)),i)).map(f=>({boxes:f,top:0,bottom:0}));for(let[
f,v]of u)o.boxes.set(f,v);a.set(l,m),o.lines.push(...m)}return Gr(o,a,n),Xr(o,t),o}function lt(t){return[t.x+t.width/2,t.y+t.height/2]}function Hr(t,e,n,i,r){let o=n.kind==="file",s=n.files[0],a=ue(t,
e,n),l=C(n.files.length,"file");o?l=e.kind==="layer"?`in ${s.subsystem}`:"":(n.members?.[0].kind==="file"||e.kind==="outside")&&(l="");let u=o?Dr:Fr,c=o&&s.special?30:20,h=Math.min(r-c,210),[m,f]=[mt(
a,u,h),mt(l,Zn,h)],v=l&&!o?Math.min(1.1,Math.sqrt(n.files.length/Math.max(i,12))):0,M=Math.max(At(m,u),At(f,Zn))+c,I=Math.ceil(Math.max(M,Math.min(r,190*v))),x=l?Math.round(Math.max(36,20+44*v)):26;return{
thing:n,row:e,title:m,caption:f,x:0,y:0,width:I,height:x,line:0}}function qr(t,e){let n=o=>{let s=[],a=1/0;for(let l of t)a+l.width>o&&([a]=[0,s.push([])]),s.at(-1).push(l),a+=l.width+Ht;return s},i=n(
e).length,r=e;for(;i>1&&r>Ht&&n(r-Ht).length===i;)r-=Ht;return n(r)}function Gr(t,e,n){let i=u=>Math.max(...u.boxes.map(c=>c.height)),r=tn([...e.keys()]),o=N(t.lines,i)+r.length*(Qn+Jn+Je)+2*Y,s=D((n-
o)/t.lines.length,26,52),a=(s-26)/2,l=Y;for(let u of r){let c={rows:[],top:l,bottom:0};l+=Qn+a;for(let h of u){let m=l-s/2;for(let f of e.get(h)){[f.top,f.bottom]=[l,l+i(f)];for(let v of f.boxes)v.y=Math.
round((f.top+f.bottom-v.height)/2);l=f.bottom+(h.kind==="apart"||h.kind==="tests"?8:s)}c.rows.push({row:h,top:m,bottom:e.get(h).at(-1).bottom+s/2})}c.bottom=e.get(u.at(-1)).at(-1).bottom+Jn+a,t.bands.
push(c),l=c.bottom+Je}t.height=l-Je+Y,t.lines.forEach((u,c)=>u.boxes.forEach(h=>h.line=c))}function tn(t){let e=0,n=i=>t[i].label!==t[i-1]?.label||t[i].kind!==t[i-1]?.kind;return[...O(t.keys(),i=>e+=+n(
i)).values()].map(i=>i.map(r=>t[r]))}function Xr({boxes:t,lines:e,width:n},i){let r=l=>{let u=N(l.boxes,m=>m.width),c=D((n-2*jn-u)/l.boxes.length,Ht,Pr),h=(n-u-c*(l.boxes.length-1))/2;for(let m of l.boxes)
[m.x,h]=[Math.round(h),h+m.width+c]},o=i.links.flatMap(({from:l,to:u,edges:c})=>[{thing:l,other:t.get(u),weight:c.length},{thing:u,other:t.get(l),weight:c.length}]),s=O(o,l=>l.thing),a=l=>{let u=s.get(
l.thing);return l.thing.members||!u?l.thing.members?2*n:n+l.x/n:N(u,c=>c.weight*lt(c.other)[0])/N(u,c=>c.weight)};e.forEach(r);for(let l of[...e,...e.toReversed(),...e])l.boxes=$(l.boxes,u=>-a(u)),r(l)}var qt=7,ti=4;function ei(t,e){let n=e.map(i=>Yr(t,i));for(let i of O(n.flatMap(r=>r.stops),r=>r.lane).values())Kr(i);return n.map(({link:i,stops:r,isHeadUp:o,bow:s})=>{let a=r.at(-1),l=[a.x,a.enter];
return a.enter=a.leave=a.enter+(o?qt:-qt),{link:i,path:Ur(r,s),tip:l,isHeadUp:o}})}function Yr(t,e){let[n,i]=[t.boxes.get(e.from),t.boxes.get(e.to)],r=Math.sign(i.line-n.line),o=lt(i)[0];if(!r){let[u,
c]=[t.lines[n.line],e.wrong>0],h=[ce(n,c,o),ce(i,c,lt(n)[0])];return{link:e,stops:h,isHeadUp:!c,bow:c?u.top-24:u.bottom+24}}let s=[],a=lt(n)[0];for(let u=n.line+r;u!==i.line;u+=r){let c=a+(o-a)/(Math.
abs(i.line-u)+1),h=Wr(t.lines[u],u,c,r,t.width);h.leaning=a+o,s.push(h),a=h.x}let l=[ce(n,r<0,s[0]?.x??o),...s,ce(i,r>0,a)];return{link:e,stops:l,isHeadUp:r<0,bow:void 0}}function ce(t,e,n){let i=e?t.
y:t.y+t.height,[r,o]=[t.x+12,t.x+t.width-12];return{x:D((lt(t)[0]*2+n)/3,r,o),enter:i,leave:i,lane:`${t.thing.id} ${e}`,low:r,high:o,leaning:n}}function Wr({boxes:t,top:e,bottom:n},i,r,o,s){let a=[...t,
void 0].map((f,v)=>{let M=t[v-1];return{low:(M?M.x+M.width:Y)+ti,high:(f?.x??s-Y)-ti}}),{low:l,high:u}=ae(a,f=>Math.abs(D(r,f.low,f.high)-r)),c=Math.min(8,(u-l)/2),[h,m]=o>0?[e+5,n-5]:[n-5,e+5];return{
x:D(r,l+c,u-c),enter:h,leave:m,lane:`${i} ${l}`,low:l,high:u,leaning:0}}function Kr(t){let e=$(t,l=>-l.x-l.leaning/1e3),{low:n,high:i,enter:r,leave:o}=e[0],s=Math.min(r===o?11:5,(i-n)/Math.max(1,e.length-
1)),a=n;for(let l of e)a=(l.x=Math.max(l.x,a))+s;a=i;for(let l of e.reverse())a=(l.x=Math.min(l.x,a))-s}function Ur(t,e){let n=t.slice(1).map((i,r)=>{let o=t[r],s=e??(o.leave+i.enter)/2;return`C${o.x}\
 ${s} ${i.x} ${s} ${i.x} ${i.enter}V${i.leave}`});return`M${t[0].x} ${t[0].leave}${n.join("")}`}function he(t,e,n){let i=(o,s=0)=>y("rect",{class:"outline",x:s,y:s,width:e,height:n,rx:o}),r=Math.min(10,n/2.5);switch(t){case"subsystem":return[i(Math.min(7,n/4))];case"file":return[i(2)];case"fold":
return[i(5,n>20?4:2),i(5)];case"library":return[i(n/2)];case"omnipresent":{let o=`M0 ${n/2}L${r} 0H${e-r}L${e} ${n/2}L${e-r} ${n}H${r}z`;return[y("path",{class:"outline",d:o})]}}}function fe(t,e,n){return`\
M${t} ${e+n}v${-n*.64}l${n/2} ${-n*.36}l${n/2} ${n*.36}V${e+n}z`}function It(t,{from:e,to:n,edges:i,wrong:r}){let o=r?`, ${r<i.length?`${P(r)} `:""}${t.term}`:"";return`${e.label} \u2192 ${n.label}: ${C(i.length,"import")}${o}`}function bt(t,e,n){let i=[...new Set(
t.data.shelves.map(s=>s.label))],r=t.data.parts[t.parts.indexOf(n.opened?.files[0].part)],o=e.kind==="layer"?e.label:t.data.shelves[r??-1]?.label;return i.length>1&&o?295-130*i.indexOf(o)/(i.length-1):
235}var Zr=220,pe=class{constructor(e,n){this.viewport=e;this.actions=n}viewport;actions;model;scene;layout;marks;arrows=y("g");elements=new Map;hoverTimer=0;isPreviewing=!1;draw(e,n,i){let[r,o]=this.viewport.
size;[this.model,this.scene,this.layout]=[e,n,je(n,r,o)];let s=this.layout.height>o&&this.layout.height<o/.8?o/this.layout.height:1;s<1&&(this.layout=je(n,r/s,o/s));let a=O(n.links,c=>c.from);this.elements.
clear();let l=y("g",{class:"diagram"},this.layout.bands.map(c=>this.band(c)),this.arrows,this.layout.bands.map(c=>this.bandLabel(c)),[...this.layout.boxes.values()].map(c=>this.box(c,N(a.get(c.thing)??
[],h=>h.wrong))));H(this.viewport.element,l),this.viewport.onMove=c=>l.setAttribute("transform",c.toString());let u=s<1?Math.min(r/this.layout.width,1):1;this.viewport.hold(this.layout.width,this.layout.
height,i?u:void 0)}mark(e){return clearTimeout(this.hoverTimer),[this.marks,this.isPreviewing]=[e,!1],this.light(e.selection)}scrollTo(e){let n=this.boxOf(e);n&&this.viewport.reveal(n)}step(e,n,i){let{
lines:r}=this.layout,o=e&&this.boxOf(e);if(!o)return r[0]?.boxes[0]?.thing;if(i){let a=l=>Math.abs(lt(l)[0]-lt(o)[0]);return ae(r[o.line+i]?.boxes??[],a)?.thing}let s=r.flatMap(a=>a.boxes);return s[s.
indexOf(o)+n]?.thing}boxOf(e){return this.layout.boxes.get(U(this.scene,F(e)?e.from:e))}light(e){let{scene:n,marks:i}=this,r=e&&!F(e)?U(n,e):void 0,o=e&&Yn(n,e),s=!!(r||o?.all.length),a=s?o.drawn:Xn(n,
i.density),l=new Set(o?.all.flatMap(f=>[f.from,f.to])),u=i.active&&n.owners.get(i.active);for(let[f,v]of this.elements)v.classList.toggle("selected",f===r),v.classList.toggle("faded",s&&f!==r&&!l.has(
f)),v.classList.toggle("active",f===u);let c=f=>s?f.to===r?"lit in":"lit out":"";H(this.arrows,ei(this.layout,a).map(f=>this.arrow(f,c(f.link))));let h=s?o.all.length:n.links.length;if(a.length===h)return"";
let m=s?"Every box that is not faded has one.":"Select a box to see its own.";return`${P(a.length)} of ${C(h,"arrow")} drawn. ${m}`}hover(e){clearTimeout(this.hoverTimer),!(this.marks.selection||!e&&!this.
isPreviewing)&&(this.hoverTimer=setTimeout(()=>{this.isPreviewing=!!e,this.light(e)},Zr))}band({rows:e,top:n,bottom:i}){let[r,o]=[e[0].row,this.layout.width-2*Y];return y("g",{class:`band ${r.kind}`,"\
--hue":bt(this.model,r,this.scene)},y("rect",{x:Y,y:n,width:o,height:i-n,rx:10}),e.map(({row:s,top:a,bottom:l},u)=>[u>0&&y("path",{d:`M${Y} ${a}h${o}`}),!!s.level&&y("text",{class:"level",x:Y+11,y:(a+
l)/2+4},String(s.level),y("title",{},`Level ${s.level}`))]))}bandLabel({rows:e,top:n}){let{row:i}=e[0],r=mt(i.kind==="layer"?`${i.label} layer`:i.label,"600 11.5px",this.layout.width-60),o=bt(this.model,
i,this.scene);return y("text",{class:`band-label ${i.kind}`,"--hue":o,x:Y+10,y:n+16},r)}box({thing:e,row:n,title:i,caption:r,x:o,y:s,width:a,height:l},u){let c=e.kind==="file"&&e.files[0].special||e.kind,
h=e.kind==="file"?e.files[0].path:e.label,m=`\u25B2${P(u)}`,f=10+6*m.length,v=y("g",{class:`box ${c} in-${n.kind}`,"data-name":h,"--hue":bt(this.model,n,this.scene),transform:`translate(${o} ${s})`,role:"\
button",click:()=>this.actions.select(e),dblclick:()=>this.actions.open(e),mouseenter:()=>this.hover(e),mouseleave:()=>this.hover(void 0)},y("title",{},h,u>0&&`, with ${C(u,`${this.model.term} import`)}`),
he(c,a,l),y("text",{class:"title",x:a/2,y:l/2+(r?-2:4)},i),r&&y("text",{class:"caption",x:a/2,y:l/2+11},r),u>0&&y("g",{class:"badge",transform:`translate(${a-f+6} -8)`},y("rect",{width:f,height:14,rx:7}),
y("text",{x:f/2,y:10.5},m)),y("circle",{class:"here",cx:1,cy:1,r:5}));return this.elements.set(e,v),v}arrow({link:e,path:n,tip:[i,r],isHeadUp:o},s){let a=D(1+Math.log2(e.wrong||e.edges.length)*.3,1,3),
[l,u]=[2.6+a/2,o?qt+1:-qt-1];return y("g",{class:`arrow ${e.wrong?"wrong":""} ${s}`,"data-from":e.from.label,"data-to":e.to.label,click:()=>this.actions.select(e)},y("title",{},It(this.model,e)),y("pa\
th",{class:"reach",d:n}),y("path",{class:"shaft",d:n,"stroke-width":a}),y("path",{class:"head",d:`M${i} ${r}l${l} ${u}h${-2*l}z`}))}};var me=class{model;scenes=[];selection;room=0;pinned=new Set;constructor(e){this.model=new Pt(e)}get scene(){return this.scenes.at(-1)}resize(e){e!==this.room&&(this.room=e,this.rebuild(0))}load(e){this.
model=new Pt(e),this.rebuild(0)}select(e){this.selection=e&&F(e)?We(e.from,e.to):e}open(e){let n=this.model.thing(e.id.replace(/^rest:/,""))??e;n.members||(this.scenes.length=1),this.scenes.push(Ue(this.
model,n,this.space())),this.selection=void 0}leaveTo(e){this.selection=this.scenes[e+1]?.opened,this.scenes.length=e+1}reveal(e){let n=e.kind==="file"&&!this.model.data.flat?this.model.homeOf(e.files[0]):
void 0,i=this.scene.opened?.members?this.scene.things.has(e.id):this.scene.opened===n;!i&&n?this.open(n):i||this.leaveTo(0),this.selection=e,this.unfold(e)}follow(e){if(this.scenes.length>1||this.model.
data.flat)return this.reveal(e);let n=this.model.homeOf(e.files[0]);this.selection=e,n&&this.unfold(n)}unfold(e){U(this.scene,e)?.members&&(this.pinned.clear(),this.pinned.add(e.id),this.rebuild(this.
scenes.length-1))}space(){return{things:this.room,pinned:this.pinned}}rebuild(e){let n=this.scenes.splice(e).flatMap(r=>r.opened??[]);e||this.scenes.push(Dn(this.model,this.space()));for(let r of n){let o=this.
find(r);if(!o)break;this.scenes.push(Ue(this.model,o,this.space()))}let{selection:i}=this;if(!i||!F(i))this.selection=i&&this.find(i);else{let[r,o]=[this.find(i.from),this.find(i.to)];this.selection=r&&
o&&We(r,o)}}find({id:e,kind:n,files:i}){return this.model.thing(e)??this.scene.things.get(e)??(n==="subsystem"?this.model.file(i[0].path)?.part:void 0)}};var dt=typeof acquireVsCodeApi=="function"?acquireVsCodeApi():void 0;function ni(t,e=1){dt?.postMessage({type:"open",path:t,line:e})}function ii(t){dt&&(addEventListener("message",e=>e.data&&t(e.data)),
dt.postMessage({type:"ready"}))}var en="http://www.w3.org/1999/xhtml",ri={svg:"http://www.w3.org/2000/svg",xhtml:en,xlink:"http://www.w3.org/1999/xlink",xml:"http://www.w3.org/XML/1998/namespace",xmlns:"http://www.w3.org/2000/xmlns/"};
function Gt(t){var e=t+="",n=e.indexOf(":");return n>=0&&(e=t.slice(0,n))!=="xmlns"&&(t=t.slice(n+1)),ri.hasOwnProperty(e)?{space:ri[e],local:t}:t}function Qr(t){return function(){var e=this.ownerDocument,
n=this.namespaceURI;return n===en&&e.documentElement.namespaceURI===en?e.createElement(t):e.createElementNS(n,t)}}function Jr(t){return function(){return this.ownerDocument.createElementNS(t.space,t.local)}}
function oi(t){var e=Gt(t);return(e.local?Jr:Qr)(e)}function jr(){}function ge(t){return t==null?jr:function(){return this.querySelector(t)}}function to(t){typeof t!="function"&&(t=ge(t));for(var e=this.
_groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var o=e[r],s=o.length,a=i[r]=new Array(s),l,u,c=0;c<s;++c)(l=o[c])&&(u=t.call(l,l.__data__,c,o))&&("__data__"in l&&(u.__data__=l.__data__),a[c]=u);return new X(
i,this._parents)}function eo(t){return t==null?[]:Array.isArray(t)?t:Array.from(t)}function no(){return[]}function rn(t){return t==null?no:function(){return this.querySelectorAll(t)}}function io(t){return function(){
return eo(t.apply(this,arguments))}}function ro(t){typeof t=="function"?t=io(t):t=rn(t);for(var e=this._groups,n=e.length,i=[],r=[],o=0;o<n;++o)for(var s=e[o],a=s.length,l,u=0;u<a;++u)(l=s[u])&&(i.push(
t.call(l,l.__data__,u,s)),r.push(l));return new X(i,r)}function on(t){return function(){return this.matches(t)}}function si(t){return function(e){return e.matches(t)}}var oo=Array.prototype.find;function so(t){
return function(){return oo.call(this.children,t)}}function ao(){return this.firstElementChild}function lo(t){return this.select(t==null?ao:so(typeof t=="function"?t:si(t)))}var uo=Array.prototype.filter;
function co(){return Array.from(this.children)}function ho(t){return function(){return uo.call(this.children,t)}}function fo(t){return this.selectAll(t==null?co:ho(typeof t=="function"?t:si(t)))}function po(t){
typeof t!="function"&&(t=on(t));for(var e=this._groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var o=e[r],s=o.length,a=i[r]=[],l,u=0;u<s;++u)(l=o[u])&&t.call(l,l.__data__,u,o)&&a.push(l);return new X(
i,this._parents)}function ai(t){return new Array(t.length)}function mo(){return new X(this._enter||this._groups.map(ai),this._parents)}function de(t,e){this.ownerDocument=t.ownerDocument,this.namespaceURI=
t.namespaceURI,this._next=null,this._parent=t,this.__data__=e}de.prototype={constructor:de,appendChild:function(t){return this._parent.insertBefore(t,this._next)},insertBefore:function(t,e){return this.
_parent.insertBefore(t,e)},querySelector:function(t){return this._parent.querySelector(t)},querySelectorAll:function(t){return this._parent.querySelectorAll(t)}};function go(t){return function(){return t}}
function yo(t,e,n,i,r,o){for(var s=0,a,l=e.length,u=o.length;s<u;++s)(a=e[s])?(a.__data__=o[s],i[s]=a):n[s]=new de(t,o[s]);for(;s<l;++s)(a=e[s])&&(r[s]=a)}function vo(t,e,n,i,r,o,s){var a,l,u=new Map,
c=e.length,h=o.length,m=new Array(c),f;for(a=0;a<c;++a)(l=e[a])&&(m[a]=f=s.call(l,l.__data__,a,e)+"",u.has(f)?r[a]=l:u.set(f,l));for(a=0;a<h;++a)f=s.call(t,o[a],a,o)+"",(l=u.get(f))?(i[a]=l,l.__data__=
o[a],u.delete(f)):n[a]=new de(t,o[a]);for(a=0;a<c;++a)(l=e[a])&&u.get(m[a])===l&&(r[a]=l)}function wo(t){return t.__data__}function bo(t,e){if(!arguments.length)return Array.from(this,wo);var n=e?vo:yo,
i=this._parents,r=this._groups;typeof t!="function"&&(t=go(t));for(var o=r.length,s=new Array(o),a=new Array(o),l=new Array(o),u=0;u<o;++u){var c=i[u],h=r[u],m=h.length,f=xo(t.call(c,c&&c.__data__,u,i)),
v=f.length,M=a[u]=new Array(v),I=s[u]=new Array(v),x=l[u]=new Array(m);n(c,h,M,I,x,f,e);for(var S=0,A=0,V,B;S<v;++S)if(V=M[S]){for(S>=A&&(A=S+1);!(B=I[A])&&++A<v;);V._next=B||null}}return s=new X(s,i),
s._enter=a,s._exit=l,s}function xo(t){return typeof t=="object"&&"length"in t?t:Array.from(t)}function _o(){return new X(this._exit||this._groups.map(ai),this._parents)}function Mo(t,e,n){var i=this.enter(),
r=this,o=this.exit();return typeof t=="function"?(i=t(i),i&&(i=i.selection())):i=i.append(t+""),e!=null&&(r=e(r),r&&(r=r.selection())),n==null?o.remove():n(o),i&&r?i.merge(r).order():r}function ko(t){
for(var e=t.selection?t.selection():t,n=this._groups,i=e._groups,r=n.length,o=i.length,s=Math.min(r,o),a=new Array(r),l=0;l<s;++l)for(var u=n[l],c=i[l],h=u.length,m=a[l]=new Array(h),f,v=0;v<h;++v)(f=
u[v]||c[v])&&(m[v]=f);for(;l<r;++l)a[l]=n[l];return new X(a,this._parents)}function To(){for(var t=this._groups,e=-1,n=t.length;++e<n;)for(var i=t[e],r=i.length-1,o=i[r],s;--r>=0;)(s=i[r])&&(o&&s.compareDocumentPosition(
o)^4&&o.parentNode.insertBefore(s,o),o=s);return this}function So(t){t||(t=Eo);function e(h,m){return h&&m?t(h.__data__,m.__data__):!h-!m}for(var n=this._groups,i=n.length,r=new Array(i),o=0;o<i;++o){
for(var s=n[o],a=s.length,l=r[o]=new Array(a),u,c=0;c<a;++c)(u=s[c])&&(l[c]=u);l.sort(e)}return new X(r,this._parents).order()}function Eo(t,e){return t<e?-1:t>e?1:t>=e?0:NaN}function $o(){var t=arguments[0];
return arguments[0]=this,t.apply(null,arguments),this}function Oo(){return Array.from(this)}function Ao(){for(var t=this._groups,e=0,n=t.length;e<n;++e)for(var i=t[e],r=0,o=i.length;r<o;++r){var s=i[r];
if(s)return s}return null}function Io(){let t=0;for(let e of this)++t;return t}function Lo(){return!this.node()}function Co(t){for(var e=this._groups,n=0,i=e.length;n<i;++n)for(var r=e[n],o=0,s=r.length,
a;o<s;++o)(a=r[o])&&t.call(a,a.__data__,o,r);return this}function No(t){return function(){this.removeAttribute(t)}}function zo(t){return function(){this.removeAttributeNS(t.space,t.local)}}function Ro(t,e){
return function(){this.setAttribute(t,e)}}function Bo(t,e){return function(){this.setAttributeNS(t.space,t.local,e)}}function Fo(t,e){return function(){var n=e.apply(this,arguments);n==null?this.removeAttribute(
t):this.setAttribute(t,n)}}function Do(t,e){return function(){var n=e.apply(this,arguments);n==null?this.removeAttributeNS(t.space,t.local):this.setAttributeNS(t.space,t.local,n)}}function Po(t,e){var n=Gt(
t);if(arguments.length<2){var i=this.node();return n.local?i.getAttributeNS(n.space,n.local):i.getAttribute(n)}return this.each((e==null?n.local?zo:No:typeof e=="function"?n.local?Do:Fo:n.local?Bo:Ro)(
n,e))}function li(t){return t.ownerDocument&&t.ownerDocument.defaultView||t.document&&t||t.defaultView}function Vo(t){return function(){this.style.removeProperty(t)}}function Ho(t,e,n){return function(){
this.style.setProperty(t,e,n)}}function qo(t,e,n){return function(){var i=e.apply(this,arguments);i==null?this.style.removeProperty(t):this.style.setProperty(t,i,n)}}function Go(t,e,n){return arguments.
length>1?this.each((e==null?Vo:typeof e=="function"?qo:Ho)(t,e,n??"")):xt(this.node(),t)}function xt(t,e){return t.style.getPropertyValue(e)||li(t).getComputedStyle(t,null).getPropertyValue(e)}function Xo(t){
return function(){delete this[t]}}function Yo(t,e){return function(){this[t]=e}}function Wo(t,e){return function(){var n=e.apply(this,arguments);n==null?delete this[t]:this[t]=n}}function Ko(t,e){return arguments.
length>1?this.each((e==null?Xo:typeof e=="function"?Wo:Yo)(t,e)):this.node()[t]}function ui(t){return t.trim().split(/^|\s+/)}function sn(t){return t.classList||new ci(t)}function ci(t){this._node=t,this.
_names=ui(t.getAttribute("class")||"")}ci.prototype={add:function(t){var e=this._names.indexOf(t);e<0&&(this._names.push(t),this._node.setAttribute("class",this._names.join(" ")))},remove:function(t){
var e=this._names.indexOf(t);e>=0&&(this._names.splice(e,1),this._node.setAttribute("class",this._names.join(" ")))},contains:function(t){return this._names.indexOf(t)>=0}};function hi(t,e){for(var n=sn(
t),i=-1,r=e.length;++i<r;)n.add(e[i])}function fi(t,e){for(var n=sn(t),i=-1,r=e.length;++i<r;)n.remove(e[i])}function Uo(t){return function(){hi(this,t)}}function Zo(t){return function(){fi(this,t)}}function Qo(t,e){
return function(){(e.apply(this,arguments)?hi:fi)(this,t)}}function Jo(t,e){var n=ui(t+"");if(arguments.length<2){for(var i=sn(this.node()),r=-1,o=n.length;++r<o;)if(!i.contains(n[r]))return!1;return!0}
return this.each((typeof e=="function"?Qo:e?Uo:Zo)(n,e))}function jo(){this.textContent=""}function ts(t){return function(){this.textContent=t}}function es(t){return function(){var e=t.apply(this,arguments);
this.textContent=e??""}}function ns(t){return arguments.length?this.each(t==null?jo:(typeof t=="function"?es:ts)(t)):this.node().textContent}function is(){this.innerHTML=""}function rs(t){return function(){
this.innerHTML=t}}function os(t){return function(){var e=t.apply(this,arguments);this.innerHTML=e??""}}function ss(t){return arguments.length?this.each(t==null?is:(typeof t=="function"?os:rs)(t)):this.
node().innerHTML}function as(){this.nextSibling&&this.parentNode.appendChild(this)}function ls(){return this.each(as)}function us(){this.previousSibling&&this.parentNode.insertBefore(this,this.parentNode.
firstChild)}function cs(){return this.each(us)}function hs(t){var e=typeof t=="function"?t:oi(t);return this.select(function(){return this.appendChild(e.apply(this,arguments))})}function fs(){return null}
function ps(t,e){var n=typeof t=="function"?t:oi(t),i=e==null?fs:typeof e=="function"?e:ge(e);return this.select(function(){return this.insertBefore(n.apply(this,arguments),i.apply(this,arguments)||null)})}
function ms(){var t=this.parentNode;t&&t.removeChild(this)}function ds(){return this.each(ms)}function gs(){var t=this.cloneNode(!1),e=this.parentNode;return e?e.insertBefore(t,this.nextSibling):t}function ys(){
var t=this.cloneNode(!0),e=this.parentNode;return e?e.insertBefore(t,this.nextSibling):t}function vs(t){return this.select(t?ys:gs)}function ws(t){return arguments.length?this.property("__data__",t):this.
node().__data__}function bs(t){return function(e){t.call(this,e,this.__data__)}}function xs(t){return t.trim().split(/^|\s+/).map(function(e){var n="",i=e.indexOf(".");return i>=0&&(n=e.slice(i+1),e=e.
slice(0,i)),{type:e,name:n}})}function _s(t){return function(){var e=this.__on;if(e){for(var n=0,i=-1,r=e.length,o;n<r;++n)o=e[n],(!t.type||o.type===t.type)&&o.name===t.name?this.removeEventListener(o.
type,o.listener,o.options):e[++i]=o;++i?e.length=i:delete this.__on}}}function Ms(t,e,n){return function(){var i=this.__on,r,o=bs(e);if(i){for(var s=0,a=i.length;s<a;++s)if((r=i[s]).type===t.type&&r.name===
t.name){this.removeEventListener(r.type,r.listener,r.options),this.addEventListener(r.type,r.listener=o,r.options=n),r.value=e;return}}this.addEventListener(t.type,o,n),r={type:t.type,name:t.name,value:e,
listener:o,options:n},i?i.push(r):this.__on=[r]}}function ks(t,e,n){var i=xs(t+""),r,o=i.length,s;if(arguments.length<2){var a=this.node().__on;if(a){for(var l=0,u=a.length,c;l<u;++l)for(r=0,c=a[l];r<
o;++r)if((s=i[r]).type===c.type&&s.name===c.name)return c.value}return}for(a=e?Ms:_s,r=0;r<o;++r)this.each(a(i[r],e,n));return this}function pi(t,e,n){var i=li(t),r=i.CustomEvent;typeof r=="function"?
r=new r(e,n):(r=i.document.createEvent("Event"),n?(r.initEvent(e,n.bubbles,n.cancelable),r.detail=n.detail):r.initEvent(e,!1,!1)),t.dispatchEvent(r)}function Ts(t,e){return function(){return pi(this,t,
e)}}function Ss(t,e){return function(){return pi(this,t,e.apply(this,arguments))}}function Es(t,e){return this.each((typeof e=="function"?Ss:Ts)(t,e))}function*$s(){for(var t=this._groups,e=0,n=t.length;e<
n;++e)for(var i=t[e],r=0,o=i.length,s;r<o;++r)(s=i[r])&&(yield s)}var mi=[null];function X(t,e){this._groups=t,this._parents=e}function _t(){return new X([[document.documentElement]],mi)}function Os(){
return this}X.prototype=_t.prototype={constructor:X,select:to,selectAll:ro,selectChild:lo,selectChildren:fo,filter:po,data:bo,enter:mo,exit:_o,join:Mo,merge:ko,selection:Os,order:To,sort:So,call:$o,nodes:Oo,
node:Ao,size:Io,empty:Lo,each:Co,attr:Po,style:Go,property:Ko,classed:Jo,text:ns,html:ss,raise:ls,lower:cs,append:hs,insert:ps,remove:ds,clone:vs,datum:ws,on:ks,dispatch:Es,[Symbol.iterator]:$s};function Z(t){
return typeof t=="string"?new X([[document.querySelector(t)]],[document.documentElement]):new X([[t]],mi)}var As=0;function Is(){return new nn}function nn(){this._="@"+(++As).toString(36)}nn.prototype=Is.prototype={constructor:nn,get:function(t){for(var e=this._;!(e in t);)if(!(t=t.parentNode))return;return t[e]},
set:function(t,e){return t[this._]=e},remove:function(t){return this._ in t&&delete t[this._]},toString:function(){return this._}};function Ls(t){let e;for(;e=t.sourceEvent;)t=e;return t}function Q(t,e){
if(t=Ls(t),e===void 0&&(e=t.currentTarget),e){var n=e.ownerSVGElement||e;if(n.createSVGPoint){var i=n.createSVGPoint();return i.x=t.clientX,i.y=t.clientY,i=i.matrixTransform(e.getScreenCTM().inverse()),
[i.x,i.y]}if(e.getBoundingClientRect){var r=e.getBoundingClientRect();return[t.clientX-r.left-e.clientLeft,t.clientY-r.top-e.clientTop]}}return[t.pageX,t.pageY]}var di="400 11.5px",an=24,gi=55,Cs=Math.sin(gi*Math.PI/180),ye=class{constructor(e,n){this.viewport=e;this.actions=n}viewport;actions;model;scene;things=[];links=new Map;labels=[];size=0;left=0;top=0;guides=y(
"g",{class:"guides"});cursor=y("g");draw(e,n,i){let r=n.rows.filter(S=>S.kind!=="apart"&&S.kind!=="tests");[this.model,this.scene,this.things]=[e,n,r.flatMap(S=>S.things)];let[o,s]=this.viewport.size,
a=D(o*.25,90,170),l=r.flatMap(S=>S.things.map(A=>mt(ue(n,S,A),di,a))),u=Math.max(70,...l.map(S=>At(S,di)));[this.left,this.top]=[an+u+16,u*Cs+22];let c=u*.45,h=Math.min(o-this.left-c,Math.max(s-this.top-
12,l.length*18));this.size=Math.floor(D(h/l.length,15,40)),this.links=new Map(n.links.map(S=>[this.keyOf(this.cellOf(S)),S])),this.labels=[this.rowLabels(l),this.columnLabels(l)];let m=this.size*l.length,
f=(S,A)=>y("rect",{class:"cover",width:S,height:A}),v=this.body(r,m),M=y("g",{},f(this.left,this.top+m),this.strips(r),this.labels[0]),I=y("g",{},f(this.left+m+c,this.top),this.labels[1]),x=y("g",{class:"\
corner"},f(this.left-2,this.top),y("text",{x:this.left-10,y:this.top-26},"imported \u2192"),y("text",{x:this.left-10,y:this.top-10},"importer \u2193"));H(this.viewport.element,y("g",{class:"matrix"},v,
M,I,x)),this.viewport.onMove=({x:S,y:A,k:V})=>{let B=(G,tt,Ot)=>G.setAttribute("transform",`translate(${tt} ${Ot}) scale(${V})`);B(v,S+this.left*V,A+this.top*V),B(M,Math.max(S,0),A),B(I,S,Math.max(A,0)),
B(x,Math.max(S,0),Math.max(A,0))},this.viewport.hold(this.left+m+c,this.top+m+12,i?1:void 0)}mark({selection:e,active:n}){let i=e&&this.cellOf(e),r=n&&this.scene.owners.get(n);return this.labels.forEach(
(o,s)=>o.forEach((a,l)=>{a.classList.toggle("selected",l===i?.[s]),a.classList.toggle("active",this.things[l]===r)})),H(this.cursor,i&&[this.crossAt(i),y("rect",{class:"cursor",...this.areaOf(i)})]),"\
Each row imports the columns. Cells left of the diagonal go up the layers."}scrollTo(e){let n=this.cellOf(e);if(!n)return;let i=this.areaOf(n);this.viewport.reveal({...i,x:i.x+this.left,y:i.y+this.top},
this.left,this.top)}step(e,n,i){let r=e&&this.cellOf(e);if(!r)return this.things[0];do r=[r[0]+i,r[1]+n];while(r.every(o=>this.things[o])&&!this.contentOf(r));return this.contentOf(r)}cellOf(e){let n=F(
e)?[e.from,e.to]:[e,e],[i,r]=n.map(o=>this.things.indexOf(U(this.scene,o)));return i<0||r<0?void 0:[i,r]}keyOf([e,n]){return e*this.things.length+n}contentOf(e){if(e.every(n=>this.things[n]))return e[0]===
e[1]?this.things[e[0]]:this.links.get(this.keyOf(e))}areaOf([e,n]){return{x:n*this.size,y:e*this.size,width:this.size,height:this.size}}crossAt(e){let[{x:n,y:i},r,o]=[this.areaOf(e),this.size,this.size*
this.things.length];return y("path",{class:"cross",d:`M0 ${i}h${o}v${r}H0zM${n} 0h${r}v${o}H${n}z`})}body(e,n){let{size:i}=this,r=y("title"),o=l=>Q(l,a).map(u=>Math.floor(u/i)).reverse(),s=Math.max(2,
...this.scene.links.map(l=>l.edges.length)),a=y("g",{class:"cells","--size":`${Math.min(12,i*.56)}px`,click:l=>{l.stopPropagation(),this.actions.select(this.contentOf(o(l)))},dblclick:l=>{let u=this.contentOf(
o(l));u&&!F(u)&&this.actions.open(u)},mousemove:l=>{let u=this.contentOf(o(l));H(this.guides,this.crossAt(o(l))),r.textContent=u?yt(F(u)?It(this.model,u):u.label):""},mouseleave:()=>H(this.guides)},r,
y("rect",{class:"ground",width:n,height:n}),y("path",{class:"upward-side",d:`M0 0L${n} ${n}H0z`}),this.spans(e).map(({row:l,start:u,length:c})=>y("rect",{class:`block ${l.kind}`,"--hue":bt(this.model,
l,this.scene),x:u,y:u,width:c,height:c})),y("path",{class:"grid",d:this.things.map((l,u)=>`M0 ${u*i}H${n}M${u*i} 0V${n}`).join("")}),y("path",{class:"diagonal",d:`M0 0L${n} ${n}`}),this.guides,this.scene.
links.map(l=>this.cell(l,s)),this.cursor);return a}cell(e,n){let{x:i,y:r}=this.areaOf(this.cellOf(e)),[o,s]=[this.size-2,e.wrong||e.edges.length],a=Math.round(3*Math.log(s)/Math.log(n)),[l,u]=[e.wrong?
"wrong":`shade-${a}`,{"data-from":e.from.label,"data-to":e.to.label}],c=s<1e3?String(s):`${Math.round(s/1e3)}k`,h=e.wrong?fe(i+1,r+1,o):`M${i+1} ${r+1}h${o}v${o}h${-o}z`,m={x:i+this.size/2,y:r+this.size*
(e.wrong?.62:.52)};return[y("path",{class:`cell ${l}`,d:h,...u}),y("text",{class:`${l} ${c.length>2?"long":""}`,...m},c)]}spans(e){return tn(e).map(n=>({row:n[0],start:this.things.indexOf(n[0].things[0])*
this.size,length:N(n,i=>i.things.length)*this.size}))}strips(e){return this.spans(e).map(({row:n,start:i,length:r})=>{let o=`translate(${an-6} ${this.top+i+r/2}) rotate(-90)`;return y("g",{class:`band\
 ${n.kind}`,"--hue":bt(this.model,n,this.scene)},y("title",{},n.label),y("rect",{x:4,y:this.top+i+1,width:an-4,height:r-2,rx:5}),r>36&&y("text",{class:`band-label ${n.kind}`,transform:o},mt(n.label,"6\
00 11.5px",r-6)))})}rowLabels(e){return e.map((n,i)=>this.label(n,i,`translate(${this.left-8} ${this.top+(i+.5)*this.size})`,"row"))}columnLabels(e){let n=i=>`translate(${this.left+(i+.5)*this.size} ${this.
top-7}) rotate(${-gi})`;return e.map((i,r)=>this.label(i,r,n(r),"column"))}label(e,n,i,r){let o=this.things[n],[s,a]=[()=>this.actions.select(o),()=>this.actions.open(o)];return y("text",{class:`name ${r}`,
transform:i,click:s,dblclick:a},e,y("title",{},o.label))}};var yi=["","type-only","deferred",""];var Ns=100;function vi(t,e,n,i,r){if(!n.length)return;let o=g("ul"),s=g("button",{class:"more",click:()=>a(o.childElementCount+Ns,!0)}),a=(l,u)=>{let c=n.slice(o.childElementCount,l).map(h=>g("li",{},
r(h)));o.append(...c),t.set(e,l),s.textContent=`${P(n.length-o.childElementCount)} more\u2026`,s.hidden=l>=n.length,u&&c[0]?.querySelector("button")?.focus()};return a(t.get(e)??(n.length>i+1?i:i+1),!1),
g("section",{},g("h3",{},e),o,s)}function ve(t,e,n){let i=[g("span",{class:"name"},t),g("span",{class:"note"},e)];return g("button",{class:"entry",click:n},i)}function we(t,e=""){let n=se(t);return g(
"span",{class:"path",title:t},n&&g("span",{class:"folder"},g("bdi",{},n)),g("span",{class:"base"},t.slice(n.length),e))}function wi(t){return t>0&&g("span",{class:"wrong-count"},`\u25B2${P(t)}`)}function Lt(...t){
return y("svg",{class:"icon",viewBox:"-2 -2 30 18","aria-hidden":!0},t)}function Xt(t){return Lt(y("g",{class:`box ${t} ${t==="fold"?"":"in-apart"}`},he(t,24,13)))}function ln(t){let[e,n]=[y("path",{class:"\
shaft",d:"M0 7H19"}),y("path",{class:"head",d:"M26 7l-8 3.5v-7z"})];return Lt(y("g",{class:`arrow ${t}`,"stroke-width":1.8},e,n))}function bi(t,e,n){let i=t.data.checked?"that archline check reports":"that go against the layers",r=n?zs(i):Rs(e,i);return g("section",{class:"legend"},g("h3",{},"How to read it"),r.map(o=>o&&g("p",{},
o[0],g("span",{},o[1]))))}function zs(t){return[[Lt(y("path",{class:"cell shade-2",d:"M5 -1h16v16h-16z"})),"Imports from the row to the column"],[Lt(y("path",{class:"cell wrong",d:fe(5,-1,16)})),`Impo\
rts ${t}`]]}function Rs(t,e){let n=[...t.things.values()],i=o=>n.some(s=>s.kind==="file"&&s.files[0].special===o);return[!t.opened&&n.some(o=>o.kind==="subsystem")&&[Xt("subsystem"),"A subsystem, size\
d by its files. Double-click to open it."],[ln(""),"Imports. Code builds on what is below it."],t.links.some(o=>o.wrong)&&[ln("wrong"),`Imports ${e}. \u25B2 counts those from a box.`],i("omnipresent")&&
[Xt("omnipresent"),"Omnipresent: tied to much of the project"],i("library")&&[Xt("library"),"Library: much used, and uses nothing"],n.some(o=>o.members)&&[Xt("fold"),"More than there is room for. It o\
pens too."],!!dt&&[Lt(y("circle",{class:"here shown",cx:13,cy:7,r:5})),"The file in the editor"]]}function xi(){return g("p",{class:"shortcuts"},[["\u2190 \u2191 \u2192 \u2193","move"],["Enter","open"],
["Esc","back"],["/","search"],["M","matrix"],["+ \u2212 0","zoom"]].map(([e,n])=>g("span",{},g("kbd",{},e),` ${n}`)))}var Bs={omnipresent:"Omnipresent: it is tied to much of the project.",library:"A library: it is much used, and uses nothing."},be=class{constructor(e,n){this.actions=e;this.openFile=n}actions;openFile;element=g(
"aside",{"aria-label":"Details"});model;subject="";lengths=new Map;show(e,n,i,r){if(this.model=e,i&&F(i))return this.fill(`${i.from.id} ${i.to.id}`,()=>this.link(i));if(i)return this.fill(i.id,()=>this.
thing(i,!0));let o=bi(e,n,r),{opened:s}=n;this.fill(`in ${s?.id}`,()=>[s?this.thing(s,!1,o):this.project(o),xi()])}showMatches(e,n,i){this.model=e;let r=`${P(i.length)} found`;this.fill(`search ${n}`,
()=>i.length?this.list(r,i,30,o=>this.thingEntry(o)):g("p",{},"No subsystem or file has that in its name."))}fill(e,n){let i=e===this.subject,r=()=>[...this.element.querySelectorAll("button")],o=r().indexOf(
document.activeElement),s=i?this.element.scrollTop:0;i||this.lengths.clear(),this.subject=e,H(this.element,n()),this.element.scrollTop=s,o>=0&&r()[i?o:0]?.focus({preventScroll:!0})}list(e,n,i,r){return vi(
this.lengths,e,n,i,r)}project(e){let{data:n,files:i,parts:r,central:o,wrong:s}=this.model,a=N(r,c=>c.files.length),l=C(new Set(r.map(c=>c.label)).size,"subsystem"),u=i.length>a?`, and ${C(i.length-a,"\
test")}`:"";return[g("h2",{},n.name),g("p",{class:"facts"},`${C(a,"file")} in ${l}${u}`),e,this.list("Most central files",o,6,c=>this.fileEntry(c)),this.wrongSection(s)]}thing(e,n,i){if(e.kind==="file")
return this.file(e,e.files[0]);let{files:r,members:o}=e,s=new Set(r),a=f=>s.has(f)?void 0:f.part,l=this.model.data.parts[this.model.parts.indexOf(e)],u=Dt(r),c=o?.toSorted((f,v)=>f.label<v.label?-1:1),
h=o?[]:$(r,f=>-Math.min(f.rank,1e9)),m=(f,v)=>this.list(f,nt(e,v,a),5,M=>this.linkEntry(M,v==="out"?M.to.label:M.from.label));return[this.heading(e.label,n&&g("button",{class:"open",click:()=>this.actions.
open(e)},"Open")),g("p",{class:"facts"},C(r.length,"file"),u&&` in ${u}`),l!==void 0&&g("p",{class:"facts"},this.placeOf(l)),i,this.list("It holds",c??[],12,f=>this.thingEntry(f)),this.list("Its most \
central files",h,4,f=>this.fileEntry(f,u)),this.wrongSection(this.model.wrong.filter(f=>s.has(f.source))),m("It imports","out"),m("It is imported by","in")]}file(e,n){let i=this.model.homeOf(n),r=N(this.
model.parts,a=>a.files.length),o=Math.ceil(100*n.rank/r),s=g("button",{class:"open",click:()=>this.openFile(n,1)},"Open file");return[this.heading(e.label,dt&&s),g("p",{class:"facts"},n.path),g("p",{class:"\
facts"},"In ",i?g("button",{class:"link",click:()=>this.actions.reveal(i)},n.subsystem):n.subsystem,` \xB7 ${n.part?this.placeOf(n.shelf):"a test"}`,o<=25&&` \xB7 top ${o}% central`),n.special&&g("p",
{class:"facts"},Bs[n.special]),this.list(`It imports ${C(n.imports.length,"file")}`,_i(n.imports),8,a=>this.edge(a,"target")),this.list(`It is imported by ${C(n.importers.length,"file")}`,_i(n.importers),
8,a=>this.edge(a,"source"))]}link({from:e,to:n,edges:i,wrong:r}){let o=l=>g("button",{class:"link",click:()=>this.actions.select(l)},l.label),s=O(i,wt),a=l=>this.edge(l,"both");return[this.heading([o(
e)," \u2192 ",o(n)]),!i.length&&g("p",{class:"facts"},"No imports are left."),this.list(C(r,`${this.model.term} import`),s.get(!0)??[],30,a),this.list(C(i.length-r,r?"other import":"import"),s.get(!1)??
[],30,a)]}heading(e,n){let i={class:"close",title:"Clear the selection (Esc)",click:()=>this.actions.select(void 0)};return g("div",{class:"heading"},g("h2",{},e),n,!this.subject.startsWith("in ")&&g(
"button",i,"\xD7"))}placeOf(e){let{shelves:n}=this.model.data,{label:i,level:r}=n[e];return`${i} layer${r?`, level ${r} of ${n[0].level}`:""}`}wrongSection(e){let n=({source:s,target:a})=>s.part&&a.part&&
s.part!==a.part?[s.part,a.part]:[this.model.thingOf(s),this.model.thingOf(a)],r=[...O(e,s=>n(s).map(a=>a.id).join("\0")).values()].map(s=>vt(...n(s[0]),s)),o=C(e.length,`${this.model.term} import`);return this.
list(o,$(r,s=>s.wrong),5,s=>this.linkEntry(s,`${s.from.label} \u2192 ${s.to.label}`))}linkEntry(e,n){let i=[wi(e.wrong),e.edges.length>e.wrong&&` ${P(e.edges.length)}`];return ve(n,i,()=>this.actions.
select(e))}fileEntry(e,n=""){let i=`used by ${P(e.importers.length)}`;return ve(we(e.path.slice(n.length)),i,()=>this.actions.reveal(this.model.thingOf(e)))}thingEntry(e){return e.kind==="file"?this.fileEntry(
e.files[0]):ve(g("b",{},e.label),C(e.files.length,"file"),()=>this.actions.reveal(e))}edge(e,n){let{imports:i,phrases:r}=this.model.data,[o,s]=e.wrong?.split(/: (.*)/s)??[];return[[...O(e.rows,l=>i.line[l]??
0)].map(([l,u])=>{let c=this.model.thingOf(n==="target"?e.target:e.source),h=u.map(v=>r[i.phrase[v]]).filter(Boolean).join(", "),m=[n==="target"&&l&&`line ${l}`,yi[i.kind[u[0]]],h],f=()=>dt?this.openFile(
e.source,l||1):this.actions.reveal(c);return g("button",{class:`import ${wt(e)?"wrong":""}`,"data-path":e.source.path,"data-line":l,click:f},n!=="target"&&we(e.source.path,l?`:${l}`:""),n!=="source"&&
g("span",{class:"target"},n==="both"&&"\u2192 ",we(e.target.path)),g("span",{class:"names"},m.filter(Boolean).join(" \xB7 ")))}),s&&g("p",{class:"message"},g("b",{},o),` ${s}`)]}};function _i(t){return $(
t,e=>wt(e)?2:e.source.part?1:0)}function Mi(t,e){let n=e.toLowerCase().split(/\s+/).filter(Boolean),i=s=>{let a=s.toLowerCase();if(!n.every(c=>a.includes(c)))return 0;let[l,u]=[a.slice(a.lastIndexOf("/")+1),n.at(-1).replace(/.*\//,"")];
return l===u||l.startsWith(`${u}.`)?4:l.startsWith(u)?3:l.includes(u)?2:1},r=t.parts.filter(s=>i(s.label)),o=t.files.filter(s=>i(s.path));return[...$(r,s=>i(s.label)),...$(o,s=>i(s.path)+.5/s.rank).map(
s=>t.thingOf(s))]}var Fs={value:()=>{}};function Yt(){for(var t=0,e=arguments.length,n={},i;t<e;++t){if(!(i=arguments[t]+"")||i in n||/[\s.]/.test(i))throw new Error("illegal type: "+i);n[i]=[]}return new xe(n)}function xe(t){
this._=t}function Ds(t,e){return t.trim().split(/^|\s+/).map(function(n){var i="",r=n.indexOf(".");if(r>=0&&(i=n.slice(r+1),n=n.slice(0,r)),n&&!e.hasOwnProperty(n))throw new Error("unknown type: "+n);
return{type:n,name:i}})}xe.prototype=Yt.prototype={constructor:xe,on:function(t,e){var n=this._,i=Ds(t+"",n),r,o=-1,s=i.length;if(arguments.length<2){for(;++o<s;)if((r=(t=i[o]).type)&&(r=Ps(n[r],t.name)))
return r;return}if(e!=null&&typeof e!="function")throw new Error("invalid callback: "+e);for(;++o<s;)if(r=(t=i[o]).type)n[r]=ki(n[r],t.name,e);else if(e==null)for(r in n)n[r]=ki(n[r],t.name,null);return this},
copy:function(){var t={},e=this._;for(var n in e)t[n]=e[n].slice();return new xe(t)},call:function(t,e){if((r=arguments.length-2)>0)for(var n=new Array(r),i=0,r,o;i<r;++i)n[i]=arguments[i+2];if(!this.
_.hasOwnProperty(t))throw new Error("unknown type: "+t);for(o=this._[t],i=0,r=o.length;i<r;++i)o[i].value.apply(e,n)},apply:function(t,e,n){if(!this._.hasOwnProperty(t))throw new Error("unknown type: "+
t);for(var i=this._[t],r=0,o=i.length;r<o;++r)i[r].value.apply(e,n)}};function Ps(t,e){for(var n=0,i=t.length,r;n<i;++n)if((r=t[n]).name===e)return r.value}function ki(t,e,n){for(var i=0,r=t.length;i<
r;++i)if(t[i].name===e){t[i]=Fs,t=t.slice(0,i).concat(t.slice(i+1));break}return n!=null&&t.push({name:e,value:n}),t}var un={capture:!0,passive:!1};function cn(t){t.preventDefault(),t.stopImmediatePropagation()}function Ti(t){var e=t.document.documentElement,n=Z(t).on("dragstart.drag",cn,un);"onselectstart"in e?n.on("selectstart.drag",cn,un):(e.__noselect=
e.style.MozUserSelect,e.style.MozUserSelect="none")}function Si(t,e){var n=t.document.documentElement,i=Z(t).on("dragstart.drag",null);e&&(i.on("click.drag",cn,un),setTimeout(function(){i.on("click.dr\
ag",null)},0)),"onselectstart"in n?i.on("selectstart.drag",null):(n.style.MozUserSelect=n.__noselect,delete n.__noselect)}function Vs(t,{sourceEvent:e,subject:n,target:i,identifier:r,active:o,x:s,y:a,dx:l,dy:u,dispatch:c}){Object.defineProperties(this,{type:{value:t,enumerable:!0,configurable:!0},sourceEvent:{value:e,enumerable:!0,
configurable:!0},subject:{value:n,enumerable:!0,configurable:!0},target:{value:i,enumerable:!0,configurable:!0},identifier:{value:r,enumerable:!0,configurable:!0},active:{value:o,enumerable:!0,configurable:!0},
x:{value:s,enumerable:!0,configurable:!0},y:{value:a,enumerable:!0,configurable:!0},dx:{value:l,enumerable:!0,configurable:!0},dy:{value:u,enumerable:!0,configurable:!0},_:{value:c}})}Vs.prototype.on=
function(){var t=this._.on.apply(this._,arguments);return t===this._?this:t};function Rt(t,e,n){t.prototype=e.prototype=n,n.constructor=t}function Ut(t,e){var n=Object.create(t.prototype);for(var i in e)n[i]=e[i];return n}function gt(){}var St=.7,zt=1/St,Ct="\\s*([+-]?\\d+)\\s*",
Wt="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)\\s*",it="\\s*([+-]?(?:\\d*\\.)?\\d+(?:[eE][+-]?\\d+)?)%\\s*",Hs=/^#([0-9a-f]{3,8})$/,qs=new RegExp(`^rgb\\(${Ct},${Ct},${Ct}\\)$`),Gs=new RegExp(`^rgb\
\\(${it},${it},${it}\\)$`),Xs=new RegExp(`^rgba\\(${Ct},${Ct},${Ct},${Wt}\\)$`),Ys=new RegExp(`^rgba\\(${it},${it},${it},${Wt}\\)$`),Ws=new RegExp(`^hsl\\(${Wt},${it},${it}\\)$`),Ks=new RegExp(`^hsla\\\
(${Wt},${it},${it},${Wt}\\)$`),Ei={aliceblue:15792383,antiquewhite:16444375,aqua:65535,aquamarine:8388564,azure:15794175,beige:16119260,bisque:16770244,black:0,blanchedalmond:16772045,blue:255,blueviolet:9055202,
brown:10824234,burlywood:14596231,cadetblue:6266528,chartreuse:8388352,chocolate:13789470,coral:16744272,cornflowerblue:6591981,cornsilk:16775388,crimson:14423100,cyan:65535,darkblue:139,darkcyan:35723,
darkgoldenrod:12092939,darkgray:11119017,darkgreen:25600,darkgrey:11119017,darkkhaki:12433259,darkmagenta:9109643,darkolivegreen:5597999,darkorange:16747520,darkorchid:10040012,darkred:9109504,darksalmon:15308410,
darkseagreen:9419919,darkslateblue:4734347,darkslategray:3100495,darkslategrey:3100495,darkturquoise:52945,darkviolet:9699539,deeppink:16716947,deepskyblue:49151,dimgray:6908265,dimgrey:6908265,dodgerblue:2003199,
firebrick:11674146,floralwhite:16775920,forestgreen:2263842,fuchsia:16711935,gainsboro:14474460,ghostwhite:16316671,gold:16766720,goldenrod:14329120,gray:8421504,green:32768,greenyellow:11403055,grey:8421504,
honeydew:15794160,hotpink:16738740,indianred:13458524,indigo:4915330,ivory:16777200,khaki:15787660,lavender:15132410,lavenderblush:16773365,lawngreen:8190976,lemonchiffon:16775885,lightblue:11393254,lightcoral:15761536,
lightcyan:14745599,lightgoldenrodyellow:16448210,lightgray:13882323,lightgreen:9498256,lightgrey:13882323,lightpink:16758465,lightsalmon:16752762,lightseagreen:2142890,lightskyblue:8900346,lightslategray:7833753,
lightslategrey:7833753,lightsteelblue:11584734,lightyellow:16777184,lime:65280,limegreen:3329330,linen:16445670,magenta:16711935,maroon:8388608,mediumaquamarine:6737322,mediumblue:205,mediumorchid:12211667,
mediumpurple:9662683,mediumseagreen:3978097,mediumslateblue:8087790,mediumspringgreen:64154,mediumturquoise:4772300,mediumvioletred:13047173,midnightblue:1644912,mintcream:16121850,mistyrose:16770273,
moccasin:16770229,navajowhite:16768685,navy:128,oldlace:16643558,olive:8421376,olivedrab:7048739,orange:16753920,orangered:16729344,orchid:14315734,palegoldenrod:15657130,palegreen:10025880,paleturquoise:11529966,
palevioletred:14381203,papayawhip:16773077,peachpuff:16767673,peru:13468991,pink:16761035,plum:14524637,powderblue:11591910,purple:8388736,rebeccapurple:6697881,red:16711680,rosybrown:12357519,royalblue:4286945,
saddlebrown:9127187,salmon:16416882,sandybrown:16032864,seagreen:3050327,seashell:16774638,sienna:10506797,silver:12632256,skyblue:8900331,slateblue:6970061,slategray:7372944,slategrey:7372944,snow:16775930,
springgreen:65407,steelblue:4620980,tan:13808780,teal:32896,thistle:14204888,tomato:16737095,turquoise:4251856,violet:15631086,wheat:16113331,white:16777215,whitesmoke:16119285,yellow:16776960,yellowgreen:10145074};
Rt(gt,Et,{copy(t){return Object.assign(new this.constructor,this,t)},displayable(){return this.rgb().displayable()},hex:$i,formatHex:$i,formatHex8:Us,formatHsl:Zs,formatRgb:Oi,toString:Oi});function $i(){
return this.rgb().formatHex()}function Us(){return this.rgb().formatHex8()}function Zs(){return Fi(this).formatHsl()}function Oi(){return this.rgb().formatRgb()}function Et(t){var e,n;return t=(t+"").
trim().toLowerCase(),(e=Hs.exec(t))?(n=e[1].length,e=parseInt(e[1],16),n===6?Ai(e):n===3?new z(e>>8&15|e>>4&240,e>>4&15|e&240,(e&15)<<4|e&15,1):n===8?_e(e>>24&255,e>>16&255,e>>8&255,(e&255)/255):n===4?
_e(e>>12&15|e>>8&240,e>>8&15|e>>4&240,e>>4&15|e&240,((e&15)<<4|e&15)/255):null):(e=qs.exec(t))?new z(e[1],e[2],e[3],1):(e=Gs.exec(t))?new z(e[1]*255/100,e[2]*255/100,e[3]*255/100,1):(e=Xs.exec(t))?_e(
e[1],e[2],e[3],e[4]):(e=Ys.exec(t))?_e(e[1]*255/100,e[2]*255/100,e[3]*255/100,e[4]):(e=Ws.exec(t))?Ci(e[1],e[2]/100,e[3]/100,1):(e=Ks.exec(t))?Ci(e[1],e[2]/100,e[3]/100,e[4]):Ei.hasOwnProperty(t)?Ai(Ei[t]):
t==="transparent"?new z(NaN,NaN,NaN,0):null}function Ai(t){return new z(t>>16&255,t>>8&255,t&255,1)}function _e(t,e,n,i){return i<=0&&(t=e=n=NaN),new z(t,e,n,i)}function gn(t){return t instanceof gt||
(t=Et(t)),t?(t=t.rgb(),new z(t.r,t.g,t.b,t.opacity)):new z}function Zt(t,e,n,i){return arguments.length===1?gn(t):new z(t,e,n,i??1)}function z(t,e,n,i){this.r=+t,this.g=+e,this.b=+n,this.opacity=+i}Rt(
z,Zt,Ut(gt,{brighter(t){return t=t==null?zt:Math.pow(zt,t),new z(this.r*t,this.g*t,this.b*t,this.opacity)},darker(t){return t=t==null?St:Math.pow(St,t),new z(this.r*t,this.g*t,this.b*t,this.opacity)},
rgb(){return this},clamp(){return new z(kt(this.r),kt(this.g),kt(this.b),ke(this.opacity))},displayable(){return-.5<=this.r&&this.r<255.5&&-.5<=this.g&&this.g<255.5&&-.5<=this.b&&this.b<255.5&&0<=this.
opacity&&this.opacity<=1},hex:Ii,formatHex:Ii,formatHex8:Qs,formatRgb:Li,toString:Li}));function Ii(){return`#${Mt(this.r)}${Mt(this.g)}${Mt(this.b)}`}function Qs(){return`#${Mt(this.r)}${Mt(this.g)}${Mt(
this.b)}${Mt((isNaN(this.opacity)?1:this.opacity)*255)}`}function Li(){let t=ke(this.opacity);return`${t===1?"rgb(":"rgba("}${kt(this.r)}, ${kt(this.g)}, ${kt(this.b)}${t===1?")":`, ${t})`}`}function ke(t){
return isNaN(t)?1:Math.max(0,Math.min(1,t))}function kt(t){return Math.max(0,Math.min(255,Math.round(t)||0))}function Mt(t){return t=kt(t),(t<16?"0":"")+t.toString(16)}function Ci(t,e,n,i){return i<=0?
t=e=n=NaN:n<=0||n>=1?t=e=NaN:e<=0&&(t=NaN),new J(t,e,n,i)}function Fi(t){if(t instanceof J)return new J(t.h,t.s,t.l,t.opacity);if(t instanceof gt||(t=Et(t)),!t)return new J;if(t instanceof J)return t;
t=t.rgb();var e=t.r/255,n=t.g/255,i=t.b/255,r=Math.min(e,n,i),o=Math.max(e,n,i),s=NaN,a=o-r,l=(o+r)/2;return a?(e===o?s=(n-i)/a+(n<i)*6:n===o?s=(i-e)/a+2:s=(e-n)/a+4,a/=l<.5?o+r:2-o-r,s*=60):a=l>0&&l<
1?0:s,new J(s,a,l,t.opacity)}function Se(t,e,n,i){return arguments.length===1?Fi(t):new J(t,e,n,i??1)}function J(t,e,n,i){this.h=+t,this.s=+e,this.l=+n,this.opacity=+i}Rt(J,Se,Ut(gt,{brighter(t){return t=
t==null?zt:Math.pow(zt,t),new J(this.h,this.s,this.l*t,this.opacity)},darker(t){return t=t==null?St:Math.pow(St,t),new J(this.h,this.s,this.l*t,this.opacity)},rgb(){var t=this.h%360+(this.h<0)*360,e=isNaN(
t)||isNaN(this.s)?0:this.s,n=this.l,i=n+(n<.5?n:1-n)*e,r=2*n-i;return new z(hn(t>=240?t-240:t+120,r,i),hn(t,r,i),hn(t<120?t+240:t-120,r,i),this.opacity)},clamp(){return new J(Ni(this.h),Me(this.s),Me(
this.l),ke(this.opacity))},displayable(){return(0<=this.s&&this.s<=1||isNaN(this.s))&&0<=this.l&&this.l<=1&&0<=this.opacity&&this.opacity<=1},formatHsl(){let t=ke(this.opacity);return`${t===1?"hsl(":"\
hsla("}${Ni(this.h)}, ${Me(this.s)*100}%, ${Me(this.l)*100}%${t===1?")":`, ${t})`}`}}));function Ni(t){return t=(t||0)%360,t<0?t+360:t}function Me(t){return Math.max(0,Math.min(1,t||0))}function hn(t,e,n){
return(t<60?e+(n-e)*t/60:t<180?n:t<240?e+(n-e)*(240-t)/60:e)*255}var Di=Math.PI/180,Pi=180/Math.PI,Te=18,Vi=.96422,Hi=1,qi=.82521,Gi=4/29,Nt=6/29,Xi=3*Nt*Nt,Js=Nt*Nt*Nt;function Yi(t){if(t instanceof rt)
return new rt(t.l,t.a,t.b,t.opacity);if(t instanceof ut)return Ki(t);t instanceof z||(t=gn(t));var e=dn(t.r),n=dn(t.g),i=dn(t.b),r=fn((.2225045*e+.7168786*n+.0606169*i)/Hi),o,s;return e===n&&n===i?o=s=
r:(o=fn((.4360747*e+.3850649*n+.1430804*i)/Vi),s=fn((.0139322*e+.0971045*n+.7141733*i)/qi)),new rt(116*r-16,500*(o-r),200*(r-s),t.opacity)}function Wi(t,e,n,i){return arguments.length===1?Yi(t):new rt(t,e,n,i??1)}function rt(t,e,n,i){this.l=+t,this.a=+e,this.b=+n,this.opacity=+i}Rt(rt,Wi,Ut(gt,{brighter(t){return new rt(this.l+Te*(t??1),
this.a,this.b,this.opacity)},darker(t){return new rt(this.l-Te*(t??1),this.a,this.b,this.opacity)},rgb(){var t=(this.l+16)/116,e=isNaN(this.a)?t:t+this.a/500,n=isNaN(this.b)?t:t-this.b/200;return e=Vi*
pn(e),t=Hi*pn(t),n=qi*pn(n),new z(mn(3.1338561*e-1.6168667*t-.4906146*n),mn(-.9787684*e+1.9161415*t+.033454*n),mn(.0719453*e-.2289914*t+1.4052427*n),this.opacity)}}));function fn(t){return t>Js?Math.pow(
t,1/3):t/Xi+Gi}function pn(t){return t>Nt?t*t*t:Xi*(t-Gi)}function mn(t){return 255*(t<=.0031308?12.92*t:1.055*Math.pow(t,1/2.4)-.055)}function dn(t){return(t/=255)<=.04045?t/12.92:Math.pow((t+.055)/1.055,
2.4)}function js(t){if(t instanceof ut)return new ut(t.h,t.c,t.l,t.opacity);if(t instanceof rt||(t=Yi(t)),t.a===0&&t.b===0)return new ut(NaN,0<t.l&&t.l<100?0:NaN,t.l,t.opacity);var e=Math.atan2(t.b,t.
a)*Pi;return new ut(e<0?e+360:e,Math.sqrt(t.a*t.a+t.b*t.b),t.l,t.opacity)}function Ee(t,e,n,i){return arguments.length===1?js(t):new ut(t,e,n,i??1)}function ut(t,e,n,i){this.h=+t,this.c=+e,this.l=+n,this.opacity=+i}function Ki(t){if(isNaN(t.h))return new rt(t.l,0,0,t.opacity);
var e=t.h*Di;return new rt(t.l,Math.cos(e)*t.c,Math.sin(e)*t.c,t.opacity)}Rt(ut,Ee,Ut(gt,{brighter(t){return new ut(this.h,this.c,this.l+Te*(t??1),this.opacity)},darker(t){return new ut(this.h,this.c,
this.l-Te*(t??1),this.opacity)},rgb(){return Ki(this).rgb()}}));var Ui=-.14861,yn=1.78277,vn=-.29227,$e=-.90649,Kt=1.97294,zi=Kt*$e,Ri=Kt*yn,Bi=yn*vn-$e*Ui;function ta(t){if(t instanceof Tt)return new Tt(
t.h,t.s,t.l,t.opacity);t instanceof z||(t=gn(t));var e=t.r/255,n=t.g/255,i=t.b/255,r=(Bi*i+zi*e-Ri*n)/(Bi+zi-Ri),o=i-r,s=(Kt*(n-r)-vn*o)/$e,a=Math.sqrt(s*s+o*o)/(Kt*r*(1-r)),l=a?Math.atan2(s,o)*Pi-120:
NaN;return new Tt(l<0?l+360:l,a,r,t.opacity)}function Oe(t,e,n,i){return arguments.length===1?ta(t):new Tt(t,e,n,i??1)}function Tt(t,e,n,i){this.h=+t,this.s=+e,this.l=+n,this.opacity=+i}Rt(Tt,Oe,Ut(gt,
{brighter(t){return t=t==null?zt:Math.pow(zt,t),new Tt(this.h,this.s,this.l*t,this.opacity)},darker(t){return t=t==null?St:Math.pow(St,t),new Tt(this.h,this.s,this.l*t,this.opacity)},rgb(){var t=isNaN(
this.h)?0:(this.h+120)*Di,e=+this.l,n=isNaN(this.s)?0:this.s*e*(1-e),i=Math.cos(t),r=Math.sin(t);return new z(255*(e+n*(Ui*i+yn*r)),255*(e+n*(vn*i+$e*r)),255*(e+n*(Kt*i)),this.opacity)}}));function Ji(t,e,n,i,r){var o=t*t,s=o*t;return((1-3*t+3*o-s)*e+(4-6*o+3*s)*n+(1+3*t+3*o-3*s)*i+s*r)/6}function ea(t){var e=t.length-1;return function(n){var i=n<=0?n=0:n>=1?(n=1,e-1):Math.floor(n*e),r=t[i],
o=t[i+1],s=i>0?t[i-1]:2*r-o,a=i<e-1?t[i+2]:2*o-r;return Ji((n-i/e)*e,s,r,o,a)}}function na(t){var e=t.length;return function(n){var i=Math.floor(((n%=1)<0?++n:n)*e),r=t[(i+e-1)%e],o=t[i%e],s=t[(i+1)%e],
a=t[(i+2)%e];return Ji((n-i/e)*e,r,o,s,a)}}var _n=t=>()=>t;function ji(t,e){return function(n){return t+n*e}}function ia(t,e,n){return t=Math.pow(t,n),e=Math.pow(e,n)-t,n=1/n,function(i){return Math.pow(
t+i*e,n)}}function Mn(t,e){var n=e-t;return n?ji(t,n>180||n<-180?n-360*Math.round(n/360):n):_n(isNaN(t)?e:t)}function ra(t){return(t=+t)==1?q:function(e,n){return n-e?ia(e,n,t):_n(isNaN(e)?n:e)}}function q(t,e){
var n=e-t;return n?ji(t,n):_n(isNaN(t)?e:t)}var kn=(function t(e){var n=ra(e);function i(r,o){var s=n((r=Zt(r)).r,(o=Zt(o)).r),a=n(r.g,o.g),l=n(r.b,o.b),u=q(r.opacity,o.opacity);return function(c){return r.
r=s(c),r.g=a(c),r.b=l(c),r.opacity=u(c),r+""}}return i.gamma=t,i})(1);function tr(t){return function(e){var n=e.length,i=new Array(n),r=new Array(n),o=new Array(n),s,a;for(s=0;s<n;++s)a=Zt(e[s]),i[s]=
a.r||0,r[s]=a.g||0,o[s]=a.b||0;return i=t(i),r=t(r),o=t(o),a.opacity=1,function(l){return a.r=i(l),a.g=r(l),a.b=o(l),a+""}}}var ec=tr(ea),nc=tr(na);function ct(t,e){return t=+t,e=+e,function(n){return t*(1-n)+e*n}}var bn=/[-+]?(?:\d+\.?\d*|\.?\d+)(?:[eE][-+]?\d+)?/g,wn=new RegExp(bn.source,"g");function oa(t){return function(){return t}}function sa(t){return function(e){return t(e)+""}}function er(t,e){var n=bn.
lastIndex=wn.lastIndex=0,i,r,o,s=-1,a=[],l=[];for(t=t+"",e=e+"";(i=bn.exec(t))&&(r=wn.exec(e));)(o=r.index)>n&&(o=e.slice(n,o),a[s]?a[s]+=o:a[++s]=o),(i=i[0])===(r=r[0])?a[s]?a[s]+=r:a[++s]=r:(a[++s]=
null,l.push({i:s,x:ct(i,r)})),n=wn.lastIndex;return n<e.length&&(o=e.slice(n),a[s]?a[s]+=o:a[++s]=o),a.length<2?l[0]?sa(l[0].x):oa(e):(e=l.length,function(u){for(var c=0,h;c<e;++c)a[(h=l[c]).i]=h.x(u);
return a.join("")})}var Zi=180/Math.PI,xn={translateX:0,translateY:0,rotate:0,skewX:0,scaleX:1,scaleY:1};function nr(t,e,n,i,r,o){var s,a,l;return(s=Math.sqrt(t*t+e*e))&&(t/=s,e/=s),(l=t*n+e*i)&&(n-=t*l,i-=e*l),(a=Math.sqrt(
n*n+i*i))&&(n/=a,i/=a,l/=a),t*i<e*n&&(t=-t,e=-e,l=-l,s=-s),{translateX:r,translateY:o,rotate:Math.atan2(e,t)*Zi,skewX:Math.atan(l)*Zi,scaleX:s,scaleY:a}}var Ae;function aa(t){let e=new(typeof DOMMatrix==
"function"?DOMMatrix:WebKitCSSMatrix)(t+"");return e.isIdentity?xn:nr(e.a,e.b,e.c,e.d,e.e,e.f)}function la(t){return t==null||(Ae||(Ae=document.createElementNS("http://www.w3.org/2000/svg","g")),Ae.setAttribute(
"transform",t),!(t=Ae.transform.baseVal.consolidate()))?xn:(t=t.matrix,nr(t.a,t.b,t.c,t.d,t.e,t.f))}function ir(t,e,n,i){function r(u){return u.length?u.pop()+" ":""}function o(u,c,h,m,f,v){if(u!==h||
c!==m){var M=f.push("translate(",null,e,null,n);v.push({i:M-4,x:ct(u,h)},{i:M-2,x:ct(c,m)})}else(h||m)&&f.push("translate("+h+e+m+n)}function s(u,c,h,m){u!==c?(u-c>180?c+=360:c-u>180&&(u+=360),m.push(
{i:h.push(r(h)+"rotate(",null,i)-2,x:ct(u,c)})):c&&h.push(r(h)+"rotate("+c+i)}function a(u,c,h,m){u!==c?m.push({i:h.push(r(h)+"skewX(",null,i)-2,x:ct(u,c)}):c&&h.push(r(h)+"skewX("+c+i)}function l(u,c,h,m,f,v){
if(u!==h||c!==m){var M=f.push(r(f)+"scale(",null,",",null,")");v.push({i:M-4,x:ct(u,h)},{i:M-2,x:ct(c,m)})}else(h!==1||m!==1)&&f.push(r(f)+"scale("+h+","+m+")")}return function(u,c){var h=[],m=[];return u=
t(u),c=t(c),o(u.translateX,u.translateY,c.translateX,c.translateY,h,m),s(u.rotate,c.rotate,h,m),a(u.skewX,c.skewX,h,m),l(u.scaleX,u.scaleY,c.scaleX,c.scaleY,h,m),u=c=null,function(f){for(var v=-1,M=m.
length,I;++v<M;)h[(I=m[v]).i]=I.x(f);return h.join("")}}}var rr=ir(aa,"px, ","px)","deg)"),or=ir(la,", ",")",")"),ua=1e-12;function Qi(t){return((t=Math.exp(t))+1/t)/2}function ca(t){return((t=Math.exp(
t))-1/t)/2}function ha(t){return((t=Math.exp(2*t))-1)/(t+1)}var sr=(function t(e,n,i){function r(o,s){var a=o[0],l=o[1],u=o[2],c=s[0],h=s[1],m=s[2],f=c-a,v=h-l,M=f*f+v*v,I,x;if(M<ua)x=Math.log(m/u)/e,
I=function(tt){return[a+tt*f,l+tt*v,u*Math.exp(e*tt*x)]};else{var S=Math.sqrt(M),A=(m*m-u*u+i*M)/(2*u*n*S),V=(m*m-u*u-i*M)/(2*m*n*S),B=Math.log(Math.sqrt(A*A+1)-A),G=Math.log(Math.sqrt(V*V+1)-V);x=(G-
B)/e,I=function(tt){var Ot=tt*x,re=Qi(B),oe=u/(n*S)*(re*ha(e*Ot+B)-ca(B));return[a+oe*f,l+oe*v,u*re/Qi(e*Ot+B)]}}return I.duration=Math.abs(x)*1e3*e/Math.SQRT2,I}return r.rho=function(o){var s=Math.max(
.001,+o),a=s*s,l=a*a;return t(s,a,l)},r})(Math.SQRT2,2,4);function ar(t){return function(e,n){var i=t((e=Se(e)).h,(n=Se(n)).h),r=q(e.s,n.s),o=q(e.l,n.l),s=q(e.opacity,n.opacity);return function(a){return e.
h=i(a),e.s=r(a),e.l=o(a),e.opacity=s(a),e+""}}}var ic=ar(Mn),rc=ar(q);function lr(t){return function(e,n){var i=t((e=Ee(e)).h,(n=Ee(n)).h),r=q(e.c,n.c),o=q(e.l,n.l),s=q(e.opacity,n.opacity);return function(a){return e.h=i(a),e.c=r(a),e.l=o(a),e.opacity=s(a),e+""}}}var oc=lr(
Mn),sc=lr(q);function ur(t){return(function e(n){n=+n;function i(r,o){var s=t((r=Oe(r)).h,(o=Oe(o)).h),a=q(r.s,o.s),l=q(r.l,o.l),u=q(r.opacity,o.opacity);return function(c){return r.h=s(c),r.s=a(c),r.
l=l(Math.pow(c,n)),r.opacity=u(c),r+""}}return i.gamma=e,i})(1)}var ac=ur(Mn),lc=ur(q);var Bt=0,Jt=0,Qt=0,hr=1e3,Ie,jt,Le=0,$t=0,Ne=0,te=typeof performance=="object"&&performance.now?performance:Date,fr=typeof window=="object"&&window.requestAnimationFrame?window.requestAnimationFrame.bind(
window):function(t){setTimeout(t,17)};function ze(){return $t||(fr(fa),$t=te.now()+Ne)}function fa(){$t=0}function Ce(){this._call=this._time=this._next=null}Ce.prototype=Sn.prototype={constructor:Ce,
restart:function(t,e,n){if(typeof t!="function")throw new TypeError("callback is not a function");n=(n==null?ze():+n)+(e==null?0:+e),!this._next&&jt!==this&&(jt?jt._next=this:Ie=this,jt=this),this._call=
t,this._time=n,Tn()},stop:function(){this._call&&(this._call=null,this._time=1/0,Tn())}};function Sn(t,e,n){var i=new Ce;return i.restart(t,e,n),i}function pa(){ze(),++Bt;for(var t=Ie,e;t;)(e=$t-t._time)>=
0&&t._call.call(void 0,e),t=t._next;--Bt}function cr(){$t=(Le=te.now())+Ne,Bt=Jt=0;try{pa()}finally{Bt=0,da(),$t=0}}function ma(){var t=te.now(),e=t-Le;e>hr&&(Ne-=e,Le=t)}function da(){for(var t,e=Ie,
n,i=1/0;e;)e._call?(i>e._time&&(i=e._time),t=e,e=e._next):(n=e._next,e._next=null,e=t?t._next=n:Ie=n);jt=t,Tn(i)}function Tn(t){if(!Bt){Jt&&(Jt=clearTimeout(Jt));var e=t-$t;e>24?(t<1/0&&(Jt=setTimeout(
cr,Math.ceil(t-te.now()-Ne)+1)),Qt&&(Qt=clearInterval(Qt))):(Qt||(Le=te.now(),Qt=setInterval(ma,hr)),Bt=1,fr(cr))}}function En(t,e,n){var i=new Ce;return e=e==null?0:+e,i.restart(r=>{i.stop(),t(r+e)},
e,n),i}function mr(t){return((t*=2)<=1?t*t*t:(t-=2)*t*t+2)/2}var $n=3,hc=(function t(e){e=+e;function n(i){return Math.pow(i,e)}return n.exponent=t,n})($n),fc=(function t(e){e=+e;function n(i){return 1-Math.
pow(1-i,e)}return n.exponent=t,n})($n),pc=(function t(e){e=+e;function n(i){return((i*=2)<=1?Math.pow(i,e):2-Math.pow(2-i,e))/2}return n.exponent=t,n})($n),ga=Math.PI,mc=ga/2;function Re(t){return(Math.pow(2,-10*t)-.0009765625)*1.0009775171065494}var pr=4/11,dc=6/11,gc=8/11,yc=3/4,vc=9/11,wc=10/11,bc=15/16,xc=21/22,_c=63/64,Mc=1/pr/pr;var On=1.70158,kc=(function t(e){e=+e;function n(i){return(i=+i)*i*(e*(i-1)+i)}return n.overshoot=t,n})(On),Tc=(function t(e){e=+e;function n(i){return--i*i*((i+1)*e+i)+1}return n.overshoot=t,n})(On),
Sc=(function t(e){e=+e;function n(i){return((i*=2)<1?i*i*((e+1)*i-e):(i-=2)*i*((e+1)*i+e)+2)/2}return n.overshoot=t,n})(On),Ft=2*Math.PI,An=1,In=.3,Ec=(function t(e,n){var i=Math.asin(1/(e=Math.max(1,
e)))*(n/=Ft);function r(o){return e*Re(- --o)*Math.sin((i-o)/n)}return r.amplitude=function(o){return t(o,n*Ft)},r.period=function(o){return t(e,o)},r})(An,In),$c=(function t(e,n){var i=Math.asin(1/(e=
Math.max(1,e)))*(n/=Ft);function r(o){return 1-e*Re(o=+o)*Math.sin((o+i)/n)}return r.amplitude=function(o){return t(o,n*Ft)},r.period=function(o){return t(e,o)},r})(An,In),Oc=(function t(e,n){var i=Math.
asin(1/(e=Math.max(1,e)))*(n/=Ft);function r(o){return((o=o*2-1)<0?e*Re(-o)*Math.sin((i-o)/n):2-e*Re(o)*Math.sin((i+o)/n))/2}return r.amplitude=function(o){return t(o,n*Ft)},r.period=function(o){return t(
e,o)},r})(An,In);var ya=Yt("start","end","cancel","interrupt"),va=[],yr=0,dr=1,Ln=2,Be=3,gr=4,Cn=5,Fe=6;function De(t,e,n,i,r,o){var s=t.__transition;if(!s)t.__transition={};else if(n in s)return;wa(t,n,{name:e,index:i,
group:r,on:ya,tween:va,time:o.time,delay:o.delay,duration:o.duration,ease:o.ease,timer:null,state:yr})}function Nn(t,e){var n=j(t,e);if(n.state>yr)throw new Error("too late; already scheduled");return n}
function ot(t,e){var n=j(t,e);if(n.state>Be)throw new Error("too late; already running");return n}function j(t,e){var n=t.__transition;if(!n||!(n=n[e]))throw new Error("transition not found");return n}
function wa(t,e,n){var i=t.__transition,r;i[e]=n,n.timer=Sn(o,0,n.time);function o(u){n.state=dr,n.timer.restart(s,n.delay,n.time),n.delay<=u&&s(u-n.delay)}function s(u){var c,h,m,f;if(n.state!==dr)return l();
for(c in i)if(f=i[c],f.name===n.name){if(f.state===Be)return En(s);f.state===gr?(f.state=Fe,f.timer.stop(),f.on.call("interrupt",t,t.__data__,f.index,f.group),delete i[c]):+c<e&&(f.state=Fe,f.timer.stop(),
f.on.call("cancel",t,t.__data__,f.index,f.group),delete i[c])}if(En(function(){n.state===Be&&(n.state=gr,n.timer.restart(a,n.delay,n.time),a(u))}),n.state=Ln,n.on.call("start",t,t.__data__,n.index,n.group),
n.state===Ln){for(n.state=Be,r=new Array(m=n.tween.length),c=0,h=-1;c<m;++c)(f=n.tween[c].value.call(t,t.__data__,n.index,n.group))&&(r[++h]=f);r.length=h+1}}function a(u){for(var c=u<n.duration?n.ease.
call(null,u/n.duration):(n.timer.restart(l),n.state=Cn,1),h=-1,m=r.length;++h<m;)r[h].call(t,c);n.state===Cn&&(n.on.call("end",t,t.__data__,n.index,n.group),l())}function l(){n.state=Fe,n.timer.stop(),
delete i[e];for(var u in i)return;delete t.__transition}}function ee(t,e){var n=t.__transition,i,r,o=!0,s;if(n){e=e==null?null:e+"";for(s in n){if((i=n[s]).name!==e){o=!1;continue}r=i.state>Ln&&i.state<
Cn,i.state=Fe,i.timer.stop(),i.on.call(r?"interrupt":"cancel",t,t.__data__,i.index,i.group),delete n[s]}o&&delete t.__transition}}function ba(t){return this.each(function(){ee(this,t)})}function xa(t,e){
var n,i;return function(){var r=ot(this,t),o=r.tween;if(o!==n){i=n=o;for(var s=0,a=i.length;s<a;++s)if(i[s].name===e){i=i.slice(),i.splice(s,1);break}}r.tween=i}}function _a(t,e,n){var i,r;if(typeof n!=
"function")throw new Error;return function(){var o=ot(this,t),s=o.tween;if(s!==i){r=(i=s).slice();for(var a={name:e,value:n},l=0,u=r.length;l<u;++l)if(r[l].name===e){r[l]=a;break}l===u&&r.push(a)}o.tween=
r}}function Ma(t,e){var n=this._id;if(t+="",arguments.length<2){for(var i=j(this.node(),n).tween,r=0,o=i.length,s;r<o;++r)if((s=i[r]).name===t)return s.value;return null}return this.each((e==null?xa:_a)(
n,t,e))}function zn(t,e,n){var i=t._id;return t.each(function(){var r=ot(this,i);(r.value||(r.value={}))[e]=n.apply(this,arguments)}),function(r){return j(r,i).value[e]}}function vr(t,e){var n;return(typeof e==
"number"?ct:e instanceof Et?kn:(n=Et(e))?(e=n,kn):er)(t,e)}function ka(t){return function(){this.removeAttribute(t)}}function Ta(t){return function(){this.removeAttributeNS(t.space,t.local)}}function Sa(t,e,n){
var i,r=n+"",o;return function(){var s=this.getAttribute(t);return s===r?null:s===i?o:o=e(i=s,n)}}function Ea(t,e,n){var i,r=n+"",o;return function(){var s=this.getAttributeNS(t.space,t.local);return s===
r?null:s===i?o:o=e(i=s,n)}}function $a(t,e,n){var i,r,o;return function(){var s,a=n(this),l;return a==null?void this.removeAttribute(t):(s=this.getAttribute(t),l=a+"",s===l?null:s===i&&l===r?o:(r=l,o=
e(i=s,a)))}}function Oa(t,e,n){var i,r,o;return function(){var s,a=n(this),l;return a==null?void this.removeAttributeNS(t.space,t.local):(s=this.getAttributeNS(t.space,t.local),l=a+"",s===l?null:s===i&&
l===r?o:(r=l,o=e(i=s,a)))}}function Aa(t,e){var n=Gt(t),i=n==="transform"?or:vr;return this.attrTween(t,typeof e=="function"?(n.local?Oa:$a)(n,i,zn(this,"attr."+t,e)):e==null?(n.local?Ta:ka)(n):(n.local?
Ea:Sa)(n,i,e))}function Ia(t,e){return function(n){this.setAttribute(t,e.call(this,n))}}function La(t,e){return function(n){this.setAttributeNS(t.space,t.local,e.call(this,n))}}function Ca(t,e){var n,
i;function r(){var o=e.apply(this,arguments);return o!==i&&(n=(i=o)&&La(t,o)),n}return r._value=e,r}function Na(t,e){var n,i;function r(){var o=e.apply(this,arguments);return o!==i&&(n=(i=o)&&Ia(t,o)),
n}return r._value=e,r}function za(t,e){var n="attr."+t;if(arguments.length<2)return(n=this.tween(n))&&n._value;if(e==null)return this.tween(n,null);if(typeof e!="function")throw new Error;var i=Gt(t);
return this.tween(n,(i.local?Ca:Na)(i,e))}function Ra(t,e){return function(){Nn(this,t).delay=+e.apply(this,arguments)}}function Ba(t,e){return e=+e,function(){Nn(this,t).delay=e}}function Fa(t){var e=this.
_id;return arguments.length?this.each((typeof t=="function"?Ra:Ba)(e,t)):j(this.node(),e).delay}function Da(t,e){return function(){ot(this,t).duration=+e.apply(this,arguments)}}function Pa(t,e){return e=
+e,function(){ot(this,t).duration=e}}function Va(t){var e=this._id;return arguments.length?this.each((typeof t=="function"?Da:Pa)(e,t)):j(this.node(),e).duration}function Ha(t,e){if(typeof e!="functio\
n")throw new Error;return function(){ot(this,t).ease=e}}function qa(t){var e=this._id;return arguments.length?this.each(Ha(e,t)):j(this.node(),e).ease}function Ga(t,e){return function(){var n=e.apply(
this,arguments);if(typeof n!="function")throw new Error;ot(this,t).ease=n}}function Xa(t){if(typeof t!="function")throw new Error;return this.each(Ga(this._id,t))}function Ya(t){typeof t!="function"&&
(t=on(t));for(var e=this._groups,n=e.length,i=new Array(n),r=0;r<n;++r)for(var o=e[r],s=o.length,a=i[r]=[],l,u=0;u<s;++u)(l=o[u])&&t.call(l,l.__data__,u,o)&&a.push(l);return new ft(i,this._parents,this.
_name,this._id)}function Wa(t){if(t._id!==this._id)throw new Error;for(var e=this._groups,n=t._groups,i=e.length,r=n.length,o=Math.min(i,r),s=new Array(i),a=0;a<o;++a)for(var l=e[a],u=n[a],c=l.length,
h=s[a]=new Array(c),m,f=0;f<c;++f)(m=l[f]||u[f])&&(h[f]=m);for(;a<i;++a)s[a]=e[a];return new ft(s,this._parents,this._name,this._id)}function Ka(t){return(t+"").trim().split(/^|\s+/).every(function(e){
var n=e.indexOf(".");return n>=0&&(e=e.slice(0,n)),!e||e==="start"})}function Ua(t,e,n){var i,r,o=Ka(e)?Nn:ot;return function(){var s=o(this,t),a=s.on;a!==i&&(r=(i=a).copy()).on(e,n),s.on=r}}function Za(t,e){
var n=this._id;return arguments.length<2?j(this.node(),n).on.on(t):this.each(Ua(n,t,e))}function Qa(t){return function(){var e=this.parentNode;for(var n in this.__transition)if(+n!==t)return;e&&e.removeChild(
this)}}function Ja(){return this.on("end.remove",Qa(this._id))}function ja(t){var e=this._name,n=this._id;typeof t!="function"&&(t=ge(t));for(var i=this._groups,r=i.length,o=new Array(r),s=0;s<r;++s)for(var a=i[s],
l=a.length,u=o[s]=new Array(l),c,h,m=0;m<l;++m)(c=a[m])&&(h=t.call(c,c.__data__,m,a))&&("__data__"in c&&(h.__data__=c.__data__),u[m]=h,De(u[m],e,n,m,u,j(c,n)));return new ft(o,this._parents,e,n)}function tl(t){
var e=this._name,n=this._id;typeof t!="function"&&(t=rn(t));for(var i=this._groups,r=i.length,o=[],s=[],a=0;a<r;++a)for(var l=i[a],u=l.length,c,h=0;h<u;++h)if(c=l[h]){for(var m=t.call(c,c.__data__,h,l),
f,v=j(c,n),M=0,I=m.length;M<I;++M)(f=m[M])&&De(f,e,n,M,m,v);o.push(m),s.push(c)}return new ft(o,s,e,n)}var el=_t.prototype.constructor;function nl(){return new el(this._groups,this._parents)}function il(t,e){
var n,i,r;return function(){var o=xt(this,t),s=(this.style.removeProperty(t),xt(this,t));return o===s?null:o===n&&s===i?r:r=e(n=o,i=s)}}function wr(t){return function(){this.style.removeProperty(t)}}function rl(t,e,n){
var i,r=n+"",o;return function(){var s=xt(this,t);return s===r?null:s===i?o:o=e(i=s,n)}}function ol(t,e,n){var i,r,o;return function(){var s=xt(this,t),a=n(this),l=a+"";return a==null&&(l=a=(this.style.
removeProperty(t),xt(this,t))),s===l?null:s===i&&l===r?o:(r=l,o=e(i=s,a))}}function sl(t,e){var n,i,r,o="style."+e,s="end."+o,a;return function(){var l=ot(this,t),u=l.on,c=l.value[o]==null?a||(a=wr(e)):
void 0;(u!==n||r!==c)&&(i=(n=u).copy()).on(s,r=c),l.on=i}}function al(t,e,n){var i=(t+="")=="transform"?rr:vr;return e==null?this.styleTween(t,il(t,i)).on("end.style."+t,wr(t)):typeof e=="function"?this.
styleTween(t,ol(t,i,zn(this,"style."+t,e))).each(sl(this._id,t)):this.styleTween(t,rl(t,i,e),n).on("end.style."+t,null)}function ll(t,e,n){return function(i){this.style.setProperty(t,e.call(this,i),n)}}
function ul(t,e,n){var i,r;function o(){var s=e.apply(this,arguments);return s!==r&&(i=(r=s)&&ll(t,s,n)),i}return o._value=e,o}function cl(t,e,n){var i="style."+(t+="");if(arguments.length<2)return(i=
this.tween(i))&&i._value;if(e==null)return this.tween(i,null);if(typeof e!="function")throw new Error;return this.tween(i,ul(t,e,n??""))}function hl(t){return function(){this.textContent=t}}function fl(t){
return function(){var e=t(this);this.textContent=e??""}}function pl(t){return this.tween("text",typeof t=="function"?fl(zn(this,"text",t)):hl(t==null?"":t+""))}function ml(t){return function(e){this.textContent=
t.call(this,e)}}function dl(t){var e,n;function i(){var r=t.apply(this,arguments);return r!==n&&(e=(n=r)&&ml(r)),e}return i._value=t,i}function gl(t){var e="text";if(arguments.length<1)return(e=this.tween(
e))&&e._value;if(t==null)return this.tween(e,null);if(typeof t!="function")throw new Error;return this.tween(e,dl(t))}function yl(){for(var t=this._name,e=this._id,n=br(),i=this._groups,r=i.length,o=0;o<
r;++o)for(var s=i[o],a=s.length,l,u=0;u<a;++u)if(l=s[u]){var c=j(l,e);De(l,t,n,u,s,{time:c.time+c.delay+c.duration,delay:0,duration:c.duration,ease:c.ease})}return new ft(i,this._parents,t,n)}function vl(){
var t,e,n=this,i=n._id,r=n.size();return new Promise(function(o,s){var a={value:s},l={value:function(){--r===0&&o()}};n.each(function(){var u=ot(this,i),c=u.on;c!==t&&(e=(t=c).copy(),e._.cancel.push(a),
e._.interrupt.push(a),e._.end.push(l)),u.on=e}),r===0&&o()})}var wl=0;function ft(t,e,n,i){this._groups=t,this._parents=e,this._name=n,this._id=i}function bl(t){return _t().transition(t)}function br(){
return++wl}var ht=_t.prototype;ft.prototype=bl.prototype={constructor:ft,select:ja,selectAll:tl,selectChild:ht.selectChild,selectChildren:ht.selectChildren,filter:Ya,merge:Wa,selection:nl,transition:yl,
call:ht.call,nodes:ht.nodes,node:ht.node,size:ht.size,empty:ht.empty,each:ht.each,on:Za,attr:Aa,attrTween:za,style:al,styleTween:cl,text:pl,textTween:gl,remove:Ja,tween:Ma,delay:Fa,duration:Va,ease:qa,
easeVarying:Xa,end:vl,[Symbol.iterator]:ht[Symbol.iterator]};var xl={time:null,delay:0,duration:250,ease:mr};function _l(t,e){for(var n;!(n=t.__transition)||!(n=n[e]);)if(!(t=t.parentNode))throw new Error(
`transition ${e} not found`);return n}function Ml(t){var e,n;t instanceof ft?(e=t._id,t=t._name):(e=br(),(n=xl).time=ze(),t=t==null?null:t+"");for(var i=this._groups,r=i.length,o=0;o<r;++o)for(var s=i[o],
a=s.length,l,u=0;u<a;++u)(l=s[u])&&De(l,t,e,u,s,n||_l(l,e));return new ft(i,this._parents,t,e)}_t.prototype.interrupt=ba;_t.prototype.transition=Ml;var Pe=t=>()=>t;function kl(t,{sourceEvent:e,target:n,transform:i,dispatch:r}){Object.defineProperties(this,{type:{value:t,enumerable:!0,configurable:!0},sourceEvent:{value:e,enumerable:!0,configurable:!0},
target:{value:n,enumerable:!0,configurable:!0},transform:{value:i,enumerable:!0,configurable:!0},_:{value:r}})}function pt(t,e,n){this.k=t,this.x=e,this.y=n}pt.prototype={constructor:pt,scale:function(t){
return t===1?this:new pt(this.k*t,this.x,this.y)},translate:function(t,e){return t===0&e===0?this:new pt(this.k,this.x+this.k*t,this.y+this.k*e)},apply:function(t){return[t[0]*this.k+this.x,t[1]*this.
k+this.y]},applyX:function(t){return t*this.k+this.x},applyY:function(t){return t*this.k+this.y},invert:function(t){return[(t[0]-this.x)/this.k,(t[1]-this.y)/this.k]},invertX:function(t){return(t-this.
x)/this.k},invertY:function(t){return(t-this.y)/this.k},rescaleX:function(t){return t.copy().domain(t.range().map(this.invertX,this).map(t.invert,t))},rescaleY:function(t){return t.copy().domain(t.range().
map(this.invertY,this).map(t.invert,t))},toString:function(){return"translate("+this.x+","+this.y+") scale("+this.k+")"}};var ie=new pt(1,0,0);Ve.prototype=pt.prototype;function Ve(t){for(;!t.__zoom;)
if(!(t=t.parentNode))return ie;return t.__zoom}function Rn(t){t.stopImmediatePropagation()}function ne(t){t.preventDefault(),t.stopImmediatePropagation()}function Tl(t){return(!t.ctrlKey||t.type==="wh\
eel")&&!t.button}function Sl(){var t=this;return t instanceof SVGElement?(t=t.ownerSVGElement||t,t.hasAttribute("viewBox")?(t=t.viewBox.baseVal,[[t.x,t.y],[t.x+t.width,t.y+t.height]]):[[0,0],[t.width.
baseVal.value,t.height.baseVal.value]]):[[0,0],[t.clientWidth,t.clientHeight]]}function xr(){return this.__zoom||ie}function El(t){return-t.deltaY*(t.deltaMode===1?.05:t.deltaMode?1:.002)*(t.ctrlKey?10:
1)}function $l(){return navigator.maxTouchPoints||"ontouchstart"in this}function Ol(t,e,n){var i=t.invertX(e[0][0])-n[0][0],r=t.invertX(e[1][0])-n[1][0],o=t.invertY(e[0][1])-n[0][1],s=t.invertY(e[1][1])-
n[1][1];return t.translate(r>i?(i+r)/2:Math.min(0,i)||Math.max(0,r),s>o?(o+s)/2:Math.min(0,o)||Math.max(0,s))}function _r(){var t=Tl,e=Sl,n=Ol,i=El,r=$l,o=[0,1/0],s=[[-1/0,-1/0],[1/0,1/0]],a=250,l=sr,
u=Yt("start","zoom","end"),c,h,m,f=500,v=150,M=0,I=10;function x(p){p.property("__zoom",xr).on("wheel.zoom",Ot,{passive:!1}).on("mousedown.zoom",re).on("dblclick.zoom",oe).filter(r).on("touchstart.zoo\
m",kr).on("touchmove.zoom",Tr).on("touchend.zoom touchcancel.zoom",Sr).style("-webkit-tap-highlight-color","rgba(0,0,0,0)")}x.transform=function(p,w,d,b){var _=p.selection?p.selection():p;_.property("\
__zoom",xr),p!==_?B(p,w,d,b):_.interrupt().each(function(){G(this,arguments).event(b).start().zoom(null,typeof w=="function"?w.apply(this,arguments):w).end()})},x.scaleBy=function(p,w,d,b){x.scaleTo(p,
function(){var _=this.__zoom.k,k=typeof w=="function"?w.apply(this,arguments):w;return _*k},d,b)},x.scaleTo=function(p,w,d,b){x.transform(p,function(){var _=e.apply(this,arguments),k=this.__zoom,T=d==
null?V(_):typeof d=="function"?d.apply(this,arguments):d,E=k.invert(T),L=typeof w=="function"?w.apply(this,arguments):w;return n(A(S(k,L),T,E),_,s)},d,b)},x.translateBy=function(p,w,d,b){x.transform(p,
function(){return n(this.__zoom.translate(typeof w=="function"?w.apply(this,arguments):w,typeof d=="function"?d.apply(this,arguments):d),e.apply(this,arguments),s)},null,b)},x.translateTo=function(p,w,d,b,_){
x.transform(p,function(){var k=e.apply(this,arguments),T=this.__zoom,E=b==null?V(k):typeof b=="function"?b.apply(this,arguments):b;return n(ie.translate(E[0],E[1]).scale(T.k).translate(typeof w=="func\
tion"?-w.apply(this,arguments):-w,typeof d=="function"?-d.apply(this,arguments):-d),k,s)},b,_)};function S(p,w){return w=Math.max(o[0],Math.min(o[1],w)),w===p.k?p:new pt(w,p.x,p.y)}function A(p,w,d){var b=w[0]-
d[0]*p.k,_=w[1]-d[1]*p.k;return b===p.x&&_===p.y?p:new pt(p.k,b,_)}function V(p){return[(+p[0][0]+ +p[1][0])/2,(+p[0][1]+ +p[1][1])/2]}function B(p,w,d,b){p.on("start.zoom",function(){G(this,arguments).
event(b).start()}).on("interrupt.zoom end.zoom",function(){G(this,arguments).event(b).end()}).tween("zoom",function(){var _=this,k=arguments,T=G(_,k).event(b),E=e.apply(_,k),L=d==null?V(E):typeof d=="\
function"?d.apply(_,k):d,et=Math.max(E[1][0]-E[0][0],E[1][1]-E[0][1]),R=_.__zoom,W=typeof w=="function"?w.apply(_,k):w,st=l(R.invert(L).concat(et/R.k),W.invert(L).concat(et/W.k));return function(K){if(K===
1)K=W;else{var at=st(K),Xe=et/at[2];K=new pt(Xe,L[0]-at[0]*Xe,L[1]-at[1]*Xe)}T.zoom(null,K)}})}function G(p,w,d){return!d&&p.__zooming||new tt(p,w)}function tt(p,w){this.that=p,this.args=w,this.active=
0,this.sourceEvent=null,this.extent=e.apply(p,w),this.taps=0}tt.prototype={event:function(p){return p&&(this.sourceEvent=p),this},start:function(){return++this.active===1&&(this.that.__zooming=this,this.
emit("start")),this},zoom:function(p,w){return this.mouse&&p!=="mouse"&&(this.mouse[1]=w.invert(this.mouse[0])),this.touch0&&p!=="touch"&&(this.touch0[1]=w.invert(this.touch0[0])),this.touch1&&p!=="to\
uch"&&(this.touch1[1]=w.invert(this.touch1[0])),this.that.__zoom=w,this.emit("zoom"),this},end:function(){return--this.active===0&&(delete this.that.__zooming,this.emit("end")),this},emit:function(p){
var w=Z(this.that).datum();u.call(p,this.that,new kl(p,{sourceEvent:this.sourceEvent,target:x,transform:this.that.__zoom,dispatch:u}),w)}};function Ot(p,...w){if(!t.apply(this,arguments))return;var d=G(
this,w).event(p),b=this.__zoom,_=Math.max(o[0],Math.min(o[1],b.k*Math.pow(2,i.apply(this,arguments)))),k=Q(p);if(d.wheel)(d.mouse[0][0]!==k[0]||d.mouse[0][1]!==k[1])&&(d.mouse[1]=b.invert(d.mouse[0]=k)),
clearTimeout(d.wheel);else{if(b.k===_)return;d.mouse=[k,b.invert(k)],ee(this),d.start()}ne(p),d.wheel=setTimeout(T,v),d.zoom("mouse",n(A(S(b,_),d.mouse[0],d.mouse[1]),d.extent,s));function T(){d.wheel=
null,d.end()}}function re(p,...w){if(m||!t.apply(this,arguments))return;var d=p.currentTarget,b=G(this,w,!0).event(p),_=Z(p.view).on("mousemove.zoom",L,!0).on("mouseup.zoom",et,!0),k=Q(p,d),T=p.clientX,
E=p.clientY;Ti(p.view),Rn(p),b.mouse=[k,this.__zoom.invert(k)],ee(this),b.start();function L(R){if(ne(R),!b.moved){var W=R.clientX-T,st=R.clientY-E;b.moved=W*W+st*st>M}b.event(R).zoom("mouse",n(A(b.that.
__zoom,b.mouse[0]=Q(R,d),b.mouse[1]),b.extent,s))}function et(R){_.on("mousemove.zoom mouseup.zoom",null),Si(R.view,b.moved),ne(R),b.event(R).end()}}function oe(p,...w){if(t.apply(this,arguments)){var d=this.
__zoom,b=Q(p.changedTouches?p.changedTouches[0]:p,this),_=d.invert(b),k=d.k*(p.shiftKey?.5:2),T=n(A(S(d,k),b,_),e.apply(this,w),s);ne(p),a>0?Z(this).transition().duration(a).call(B,T,b,p):Z(this).call(
x.transform,T,b,p)}}function kr(p,...w){if(t.apply(this,arguments)){var d=p.touches,b=d.length,_=G(this,w,p.changedTouches.length===b).event(p),k,T,E,L;for(Rn(p),T=0;T<b;++T)E=d[T],L=Q(E,this),L=[L,this.
__zoom.invert(L),E.identifier],_.touch0?!_.touch1&&_.touch0[2]!==L[2]&&(_.touch1=L,_.taps=0):(_.touch0=L,k=!0,_.taps=1+!!c);c&&(c=clearTimeout(c)),k&&(_.taps<2&&(h=L[0],c=setTimeout(function(){c=null},
f)),ee(this),_.start())}}function Tr(p,...w){if(this.__zooming){var d=G(this,w).event(p),b=p.changedTouches,_=b.length,k,T,E,L;for(ne(p),k=0;k<_;++k)T=b[k],E=Q(T,this),d.touch0&&d.touch0[2]===T.identifier?
d.touch0[0]=E:d.touch1&&d.touch1[2]===T.identifier&&(d.touch1[0]=E);if(T=d.that.__zoom,d.touch1){var et=d.touch0[0],R=d.touch0[1],W=d.touch1[0],st=d.touch1[1],K=(K=W[0]-et[0])*K+(K=W[1]-et[1])*K,at=(at=
st[0]-R[0])*at+(at=st[1]-R[1])*at;T=S(T,Math.sqrt(K/at)),E=[(et[0]+W[0])/2,(et[1]+W[1])/2],L=[(R[0]+st[0])/2,(R[1]+st[1])/2]}else if(d.touch0)E=d.touch0[0],L=d.touch0[1];else return;d.zoom("touch",n(A(
T,E,L),d.extent,s))}}function Sr(p,...w){if(this.__zooming){var d=G(this,w).event(p),b=p.changedTouches,_=b.length,k,T;for(Rn(p),m&&clearTimeout(m),m=setTimeout(function(){m=null},f),k=0;k<_;++k)T=b[k],
d.touch0&&d.touch0[2]===T.identifier?delete d.touch0:d.touch1&&d.touch1[2]===T.identifier&&delete d.touch1;if(d.touch1&&!d.touch0&&(d.touch0=d.touch1,delete d.touch1),d.touch0)d.touch0[1]=this.__zoom.
invert(d.touch0[0]);else if(d.end(),d.taps===2&&(T=Q(T,this),Math.hypot(h[0]-T[0],h[1]-T[1])<I)){var E=Z(this).on("dblclick.zoom");E&&E.apply(this,arguments)}}}return x.wheelDelta=function(p){return arguments.
length?(i=typeof p=="function"?p:Pe(+p),x):i},x.filter=function(p){return arguments.length?(t=typeof p=="function"?p:Pe(!!p),x):t},x.touchable=function(p){return arguments.length?(r=typeof p=="functio\
n"?p:Pe(!!p),x):r},x.extent=function(p){return arguments.length?(e=typeof p=="function"?p:Pe([[+p[0][0],+p[0][1]],[+p[1][0],+p[1][1]]]),x):e},x.scaleExtent=function(p){return arguments.length?(o[0]=+p[0],
o[1]=+p[1],x):[o[0],o[1]]},x.translateExtent=function(p){return arguments.length?(s[0][0]=+p[0][0],s[1][0]=+p[1][0],s[0][1]=+p[0][1],s[1][1]=+p[1][1],x):[[s[0][0],s[0][1]],[s[1][0],s[1][1]]]},x.constrain=
function(p){return arguments.length?(n=p,x):n},x.duration=function(p){return arguments.length?(a=+p,x):a},x.interpolate=function(p){return arguments.length?(l=p,x):l},x.on=function(){var p=u.on.apply(
u,arguments);return p===u?x:p},x.clickDistance=function(p){return arguments.length?(M=(p=+p)*p,x):Math.sqrt(M)},x.tapDistance=function(p){return arguments.length?(I=+p,x):I},x}var Mr=30,He=class{element=y("svg",{class:"canvas",tabindex:0,role:"application"});onMove=()=>{};target=Z(this.element);zoom=_r().scaleExtent([.1,4]).clickDistance(4).extent(()=>[[0,0],this.size]).filter(
e=>e.type==="wheel"?e.ctrlKey||e.metaKey:!e.button).wheelDelta(e=>-D(e.deltaY*(e.deltaMode?Mr:1),-25,25)/100).on("zoom",e=>this.onMove(e.transform));size=[800,600];constructor(){this.target.call(this.
zoom).on("dblclick.zoom",null),this.element.addEventListener("wheel",e=>this.scroll(e),{passive:!1})}measure(){let{width:e,height:n}=this.element.getBoundingClientRect();e&&n&&(this.size=[Math.max(e,240),
n])}hold(e,n,i){this.zoom.translateExtent([[0,0],[e,n]]),i&&this.target.call(this.zoom.transform,ie.scale(i)),this.target.call(this.zoom.translateBy,0,0)}zoomBy(e){this.target.call(this.zoom.scaleBy,e)}fit(){
let[,[e,n]]=this.zoom.translateExtent();this.hold(e,n,Math.min(1,this.size[0]/e,this.size[1]/n))}reveal(e,n=24,i=24){let{x:r,y:o,k:s}=Ve(this.element),a=(c,h,m,f)=>D(0,m-c,f-c-h),l=a(e.x+r/s,e.width,n,
this.size[0]/s-24),u=a(e.y+o/s,e.height,i,this.size[1]/s-24);(l||u)&&this.target.call(this.zoom.translateBy,l,u)}scroll(e){if(e.preventDefault(),e.ctrlKey||e.metaKey)return;let n=-(e.deltaMode?Mr:1)/Ve(
this.element).k,[i,r]=e.shiftKey?[e.deltaX||e.deltaY,0]:[e.deltaX,e.deltaY];this.target.call(this.zoom.translateBy,i*n,r*n)}};var qe=1.3,Al={ArrowLeft:[-1,0],ArrowRight:[1,0],ArrowUp:[0,-1],ArrowDown:[0,1]},Ge=class{explorer;viewport=new He;diagram=new pe(this.viewport,this);matrix=new ye(this.viewport,this);panel=new be(this,
(e,n)=>this.openFile(e,n));view=this.diagram;drawn;activePath="";openedPath="";trail=g("nav",{"aria-label":"Where you are"});status=g("span",{class:"status"});spoken=g("span",{class:"spoken","aria-liv\
e":"polite"});tabs=new Map([[this.diagram,g("button",{click:()=>this.switchTo(this.diagram)},"Map")],[this.matrix,g("button",{click:()=>this.switchTo(this.matrix)},"Matrix")]]);query=g("input",{type:"\
search",placeholder:"Find a file or subsystem","aria-label":"Find a file or subsystem",spellcheck:!1,input:()=>this.showPanel()});density=g("select",{"aria-label":"Arrows",change:()=>this.select(void 0)},
g("option",{value:"main"},"Main arrows"),g("option",{value:"wrong"},"Red arrows"),g("option",{value:"all"},"All arrows"));constructor(e){this.explorer=new me(e);let n=this.viewport.element,i=(s,a,l)=>g(
"button",{title:a,"aria-label":a,click:l},s),r=[i("\u2212","Zoom out",()=>this.viewport.zoomBy(1/qe)),i("+","Zoom in",()=>this.viewport.zoomBy(qe)),i("Fit","Fit to the window",()=>this.viewport.fit())];
document.body.append(g("header",{},this.trail,g("div",{class:"joined tabs"},[...this.tabs.values()]),this.query),g("main",{},n,g("footer",{},this.status,this.density,g("div",{class:"joined"},r))),this.
panel.element,this.spoken),n.setAttribute("aria-label","The map. Arrow keys move, Enter opens, and Escape goes back."),n.addEventListener("click",({target:s})=>{s.closest(".box, .arrow, .name")||this.
select(void 0)}),addEventListener("keydown",s=>this.press(s)&&s.preventDefault());let o=()=>{this.viewport.measure(),this.explorer.resize(this.viewport.size[0]<640?28:56),this.render()};o(),new ResizeObserver(
o).observe(n.parentElement)}receive(e){if(e.type==="map"){let n=!this.explorer.model.file(this.activePath);this.explorer.load(e.map),n&&!this.explorer.selection&&this.follow(),this.render()}else if(e.
type==="focus"){let n=e.path!==this.activePath&&e.path!==this.openedPath;this.activePath=e.path,n&&this.follow(),this.render(n)}}select(e){this.explorer.select(e),this.moved()}open(e){e.kind!=="file"?
this.explorer.open(e):this.explorer.scenes.length===1&&this.explorer.reveal(e),e.kind==="file"&&this.openFile(e.files[0],1),this.moved()}reveal(e){this.explorer.reveal(e),this.moved()}follow(){let{model:e}=this.
explorer,n=e.file(this.activePath);this.openedPath="",n&&this.explorer.follow(e.thingOf(n))}openFile(e,n){this.openedPath=e.path,ni(e.path,n)}switchTo(e){this.view=e,this.render(!0)}leaveTo(e){this.explorer.
leaveTo(e),this.moved()}moved(){this.query.value="",this.render(!0)}render(e=!1){let{model:n,scene:i,scenes:r,selection:o}=this.explorer,{view:s,drawn:a}=this,[l,u]=[r.map(f=>f.opened?.id).join(),this.
viewport.size.join()],c=s!==a?.view||l!==a.place||u!==a.size;(c||i!==a?.scene)&&(s.draw(n,i,c),this.drawn={view:s,scene:i,place:l,size:u},this.showToolbar());let h={selection:o,active:n.file(this.activePath),
density:this.density.value},m=s.mark(h);H(this.status,i.rows.length?m:"There are only tests here, and tests have no layers."),o&&e&&s.scrollTo(o),e&&H(this.spoken,o&&(F(o)?It(n,o):o.label)),this.showPanel()}showToolbar(){
let{model:e,scenes:n}=this.explorer;document.title=`${yt(e.data.name)}: Archline map`;let i=n.map(({opened:r},o)=>{let s={"aria-current":o===n.length-1,click:()=>this.leaveTo(o)};return g("button",s,r?.
label??e.data.name)});H(this.trail,i);for(let[r,o]of this.tabs)o.setAttribute("aria-pressed",String(r===this.view));this.density.hidden=this.view===this.matrix}showPanel(){let{model:e,scene:n,selection:i}=this.
explorer,r=this.query.value.trim();r?this.panel.showMatches(e,r,Mi(e,r)):this.panel.show(e,n,i,this.view===this.matrix)}press({key:e,target:n,ctrlKey:i,metaKey:r,altKey:o}){if(i||r||o||n===this.density)
return!1;let{selection:s,scenes:a}=this.explorer,l=this.viewport.element,u=Al[e];if(e==="Escape"||e==="Backspace"&&n!==this.query)this.query.value||n===this.query?this.moved():s&&e==="Escape"?this.select(
void 0):a.length>1&&this.leaveTo(a.length-2),l.focus();else if(u?.[1]&&(n===this.query||this.panel.element.contains(n))){let c=[this.query,...this.panel.element.querySelectorAll("button:not([hidden])")];
c[c.indexOf(n)+u[1]]?.focus()}else if(n===this.query){if(e!=="Enter"||!this.query.value.trim())return!1;this.panel.element.querySelector("button")?.click(),this.query.value||l.focus()}else if(u)this.select(
this.view.step(s,...u)??s),l.focus();else if(e==="Enter"&&s&&!(n instanceof HTMLButtonElement))F(s)?this.panel.element.querySelector(".import")?.focus():this.open(s);else if(e==="/")this.query.select();else if(e.
toLowerCase()==="m")this.switchTo(this.view===this.matrix?this.diagram:this.matrix);else if(e==="+"||e==="=")this.viewport.zoomBy(qe);else if(e==="-")this.viewport.zoomBy(1/qe);else if(e==="0")this.viewport.
fit();else return!1;return!0}};var Il=new Ge(JSON.parse(document.getElementById("map-data").textContent));ii(t=>Il.receive(t));})();
/*! d3-color, d3-dispatch, d3-drag, d3-interpolate, d3-selection, d3-timer, d3-transition, d3-zoom

Copyright 2010-2026 Mike Bostock

Permission to use, copy, modify, and/or distribute this software for any purpose
with or without fee is hereby granted, provided that the above copyright notice
and this permission notice appear in all copies.

THE SOFTWARE IS PROVIDED "AS IS" AND THE AUTHOR DISCLAIMS ALL WARRANTIES WITH
REGARD TO THIS SOFTWARE INCLUDING ALL IMPLIED WARRANTIES OF MERCHANTABILITY AND
FITNESS. IN NO EVENT SHALL THE AUTHOR BE LIABLE FOR ANY SPECIAL, DIRECT,
INDIRECT, OR CONSEQUENTIAL DAMAGES OR ANY DAMAGES WHATSOEVER RESULTING FROM LOSS
OF USE, DATA OR PROFITS, WHETHER IN AN ACTION OF CONTRACT, NEGLIGENCE OR OTHER
TORTIOUS ACTION, ARISING OUT OF OR IN CONNECTION WITH THE USE OR PERFORMANCE OF
THIS SOFTWARE.
*/
/*! d3-ease

Copyright 2010-2026 Mike Bostock
Copyright 2001 Robert Penner
All rights reserved.

Redistribution and use in source and binary forms, with or without modification,
are permitted provided that the following conditions are met:

* Redistributions of source code must retain the above copyright notice, this
  list of conditions and the following disclaimer.

* Redistributions in binary form must reproduce the above copyright notice,
  this list of conditions and the following disclaimer in the documentation
  and/or other materials provided with the distribution.

* Neither the name of the author nor the names of contributors may be used to
  endorse or promote products derived from this software without specific prior
  written permission.

THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS" AND
ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE IMPLIED
WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT OWNER OR CONTRIBUTORS BE LIABLE FOR
ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL DAMAGES
(INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR SERVICES;
LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER CAUSED AND ON
ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY, OR TORT
(INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE OF THIS
SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.
*/
